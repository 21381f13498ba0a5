import type { KnownBlock, RichTextElement } from '@slack/types';
import { isForRequester } from '../../core/request.js';
import type { RequestView, RunView } from '../../service/run-view.js';
import { notesOnRequest, shownArguments } from '../../service/shown.js';
import { requesterElement } from './alert.js';
import { cleanupAdvice } from './cleanup.js';
import { revisionsLine, type DraftPreview } from './draft.js';
import { argumentsText, exactBlocks, fitsIn, revealedLine, type Room } from './exact.js';
import { labelsOf } from './labels.js';
import { hasRequester, isHiddenFromOthers, isPrivate } from './privacy.js';
import { outcomeLine, progressLine, decisionLine } from './request-status.js';
import { commandOf, pauseBlocks } from './status.js';
import { moment, isChannelId, paragraph, smallPrint, span } from './text.js';

/** A request as one reader may see it. */
export interface RequestProps {
  run: RunView;
  request: RequestView;
  byRequester: boolean;
}

/** How much of a request a surface has room for. */
export interface Space {
  call: Room;
  /** Characters for a summary, a cause or a reason. */
  prose: number;
  policies: number;
  whereTheRestIs: string;
}

const titles = {
  approval: 'Approval',
  confirmation: 'Confirmation',
  review: 'Draft',
  attention: 'Unknown outcome',
};

const RISK =
  'It may or may not have happened, so check first. Retry sends it again, and would do it twice if it did happen. Mark done carries on without sending. Cancel stops the run.';

/** Also shown until Slack has said that the run's channel is public. */
const WITHHELD = {
  arguments: 'not shown, as they may be private. Ask the requester, or use "skillrail audit show"',
};

const NO_RULE = 'No policy allows this write by itself, so it needs your go-ahead.';
const DISCLOSURE = 'This run has read a private conversation, and others will see this post.';

export function requestProps(run: RunView, request: RequestView, reader: string): RequestProps {
  // Only the requester ever sees their own request, even if named by email rather than id.
  const byRequester = isForRequester(request) || reader === run.requester.id;
  // Settling a write in doubt is not an approval, so it gives no access to a private run.
  const isWithheld =
    !byRequester && request.kind === 'attention' && isHiddenFromOthers(run) && hasRequester(run);
  const shown = isWithheld
    ? { ...request, summary: undefined, arguments: WITHHELD, shown: undefined }
    : request;
  return { run, request: shown, byRequester };
}

export function titleOf({ kind, id, review, owed }: RequestView): string {
  if (owed) return `Clean-up owed #${id}`;
  return `${titles[kind]} #${id}${review && review.round > 1 ? `, round ${review.round}` : ''}`;
}

/** Everything that a decision rests on, and its outcome. */
export function requestBlocks(
  props: RequestProps,
  space: Space,
  draft?: DraftPreview,
): KnownBlock[] {
  const { run, request, byRequester } = props;
  const summary = summaryOf(props, space.prose);
  const { origin = 'live', setback } = request.review ?? {};
  const labels = labelsOf({
    ...run,
    labels: origin === 'live' ? run.labels : [...new Set([...run.labels, origin])],
  });
  const news = [decisionLine(request, space.prose), outcomeLine(run, request, byRequester)];
  return [
    lines(
      [
        span(`${titleOf(request)} · ${commandOf(run)}`, { bold: true }),
        span(' for '),
        requesterElement(run),
        ...(run.via === 'trigger' ? [span(`, run as ${revealedLine(run.requester.id, 80)}`)] : []),
      ],
      ...news.map((line) => line && [span(line, { bold: true })]),
      run.automatic && [span('🤖 An automatic fix')],
      setback && [
        span('⚠️ It could not be revised, so this is the same draft. ', { bold: true }),
        span(revealedLine(setback, space.prose)),
      ],
      summary && [span(summary)],
    ),
    ...callBlocks(props, space, draft),
    ...notesOnRequest(request).map((note) => smallPrint(note)),
    ...termsBlocks(props, space),
    ...(labels ? [smallPrint(labels)] : []),
    ...pauseBlocks(run),
  ];
}

export function summaryOf(props: RequestProps, limit: number): string | undefined {
  const { summary } = props.request;
  return summary && revealedLine(summary, limit);
}

/** The whole call as text, if it does not fit in `room`. */
export function overflowOf(props: RequestProps, room: Room): string | undefined {
  const texts = callTexts(props.request);
  return texts.every((text) => fitsIn(text, room)) ? undefined : `${texts.join('\n\n')}\n`;
}

function callTexts(request: RequestView): string[] {
  const afterwards = request.cleanup.map((planned) => {
    const { step, tool, exact } = planned;
    const caveat = exact ? '' : ', with values that are filled in later';
    return `# finally: ${revealedLine(tool, 80)} (step ${revealedLine(step, 80)})${caveat}\n${argumentsText(shownArguments(planned))}`;
  });
  return [
    argumentsText(shownArguments(request)),
    ...(afterwards.length > 0 ? [afterwards.join('\n\n')] : []),
  ];
}

function callBlocks(
  props: RequestProps,
  { call: room, whereTheRestIs }: Space,
  draft?: DraftPreview,
): KnownBlock[] {
  const { run, request } = props;
  const step = run.steps.find(({ id }) => id === request.step)?.description || request.step;
  const heading = paragraph(
    span(`${revealedLine(step, 150)} · `),
    span(revealedLine(request.tool, 80), { code: true }),
    ...channelOf(request),
  );
  const [call = '', cleanup] = callTexts(request);
  const lead = paragraph(span('Approved with it, to run however the run ends:', { bold: true }));
  return [
    heading,
    ...(draft ? draftBlocks(draft, room, whereTheRestIs) : exactBlocks(call, room, whereTheRestIs)),
    ...(cleanup ? [lead, ...exactBlocks(cleanup, room, whereTheRestIs)] : []),
  ];
}

/** Shows the channel by name, since the exact arguments have only its id. */
function channelOf({ tool, arguments: { channel } }: RequestView): RichTextElement[] {
  return tool.startsWith('slack_') && typeof channel === 'string' && isChannelId(channel)
    ? [span(' to '), { type: 'channel', channel_id: channel }]
    : [];
}

function draftBlocks(
  { rest, blocks }: DraftPreview,
  room: Room,
  whereTheRestIs: string,
): KnownBlock[] {
  const beside =
    Object.keys(rest).length > 0 ? exactBlocks(argumentsText(rest), room, whereTheRestIs) : [];
  return [...beside, { type: 'divider' }, ...blocks, { type: 'divider' }];
}

function termsBlocks({ run, request, byRequester }: RequestProps, space: Space): KnownBlock[] {
  const { kind, status, requirements, cause, review, expiresAt } = request;
  const isOpen = status === 'open';
  if (review) {
    const expiry = expiresAt !== null && term('Expires', moment(expiresAt));
    return isOpen ? [lines(term('Revisions', span(revisionsLine(review))), expiry)] : [];
  }
  if (kind === 'attention') {
    const told = (byRequester || !isHiddenFromOthers(run)) && cause;
    const rows = [
      told && term('What went wrong', span(revealedLine(told, space.prose))),
      isOpen &&
        (request.owed
          ? term('What now', ...cleanupAdvice(request.owed))
          : term('The risk', span(RISK))),
    ];
    return rows.some(Boolean) ? [lines(...rows)] : [];
  }
  const unlisted = requirements.length - space.policies;
  return [
    lines(
      kind === 'confirmation' &&
        term(
          'Why',
          span(run.hasReadPrivate && request.tool.startsWith('slack_') ? DISCLOSURE : NO_RULE),
        ),
      ...requirements
        .slice(0, space.policies)
        .map(({ policy, reason }) =>
          term(`Policy ${revealedLine(policy, 60)}`, span(revealedLine(reason, space.prose))),
        ),
      unlisted > 0 && [span(`⚠️ Details has ${unlisted} more.`, { bold: true })],
      isOpen && kind === 'approval' && term('Approvals', span(progressLine(request))),
      isOpen && term('Result', ...destination(run)),
      isOpen && expiresAt !== null && term('Expires', moment(expiresAt)),
    ),
  ];
}

function destination(run: RunView): RichTextElement[] {
  const channel = run.conversation?.channel;
  const willBePrivate =
    isPrivate(run) ||
    run.requests.some(
      ({ confidential, status }) => confidential && (status === 'open' || status === 'approved'),
    );
  if (run.via === 'api' && !channel) return [span('To the client that asked, over the API.')];
  if (run.via === 'mcp') return [span('To the coding agent that asked, over MCP.')];
  if (!hasRequester(run) && (willBePrivate || !channel))
    return [
      span(
        `Not posted in Slack, as ${willBePrivate ? 'it is private' : 'the trigger names no channel'}.`,
      ),
    ];
  if (!channel) return [span("To the requester's command line.")];
  if (willBePrivate || !/^[CG#]/.test(channel)) return [span('To the requester, by DM.')];
  const place: RichTextElement = isChannelId(channel)
    ? { type: 'channel', channel_id: channel }
    : span(revealedLine(channel, 80));
  return [span('To the thread in '), place, span('.')];
}

function term(name: string, ...meaning: RichTextElement[]): RichTextElement[] {
  return [span(`${name}: `, { bold: true }), ...meaning];
}

function lines(...rows: (RichTextElement[] | false | '' | undefined)[]): KnownBlock {
  return paragraph(...rows.flatMap((row) => (row ? [span('\n'), ...row] : [])).slice(1));
}

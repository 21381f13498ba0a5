import type { Button, KnownBlock } from '@slack/types';
import { formatDuration } from '../../core/duration.js';
import type { ErrorCode } from '../../core/errors.js';
import { legendOf } from '../../core/marks/show.js';
import { formatUsd } from '../../core/money.js';
import { cancellation } from '../../gateway/budget.js';
import type { RunView } from '../../service/run-view.js';
import { shownReply } from '../../service/shown.js';
import { labelled, labelsOf } from './labels.js';
import { loopBlocks } from './loops.js';
import { replyParts, type ReplyPart } from './reply.js';
import { RESULT, sourcesButtons } from './sources.js';
import { commandOf, statusOf } from './status.js';
import { button, buttons, clip, oneLine, paragraph, person, smallPrint, span } from './text.js';

const MOST_BUTTONS = 25;

const usualFixes: Partial<Record<ErrorCode, string>> = {
  unavailable: 'Run it again in a moment.',
  timeout: 'Run it again, or ask for less.',
  denied: 'If this should be allowed, ask an admin.',
  expired: 'Run it again to ask afresh.',
};

/** An ended run's reply or failure, then its cost and follow-ups. */
export function outcomeParts(run: RunView): ReplyPart[] {
  const parts = run.status === 'completed' ? replyParts(shownReply(run)) : [failure(run)];
  return parts.map((part, index) => {
    // A label in the text counts only if the text is shown whole.
    const isWhole = part.files.every(({ content }) => typeof content !== 'function');
    const labels = labelsOf(run, isWhole ? part.summary : '');
    const legend = legendOf(part.blocks);
    return {
      summary: part.summary,
      blocks: [
        ...part.blocks,
        ...(legend ? [smallPrint(legend)] : []),
        ...(index === parts.length - 1 ? loopBlocks(run) : []),
        ...(labels ? [smallPrint(labels)] : []),
        ...(index === parts.length - 1 ? footer(run) : []),
      ],
      files: part.files.map((file) => labelled(file, run)),
    };
  });
}

function failure(run: RunView): ReplyPart {
  const { icon, words } = statusOf(run);
  const step = run.steps.find(({ id }) => id === run.error?.step);
  if (run.status === 'cancelled' && run.replacedBy) {
    const why = `It was not confirmed, so it gave way to someone else's run, ${run.replacedBy}.`;
    const blocks = [paragraph(span(`${icon} Cancelled. ${why}`))];
    return { summary: `${commandOf(run)} was cancelled. ${why}`, blocks, files: [] };
  }
  if (run.status === 'cancelled' && run.cancelledBy) {
    // Says what was left half done. A loop's items have their own block.
    const rest = step?.items
      ? run.leftPost
      : run.error?.message.replace(cancellation().message, '');
    const ending = `. ${clip(rest?.trim() ?? '', 2500)}`.trim();
    const blocks = [
      paragraph(span(`${icon} Cancelled by `), person(run.cancelledBy), span(ending)),
    ];
    return { summary: `${commandOf(run)} was cancelled${ending}`, blocks, files: [] };
  }
  const heading = step ? `${words}: ${nameOf(step)}` : words;
  const cause = clip(run.error?.message ?? 'No cause was recorded.', 2500);
  const fix = clip(
    run.error?.fix ??
      (run.trigger ? `Show an admin run ${run.id}.` : usualFix(run)) ??
      `Run it again, or show the skill's author run ${run.id}.`,
    1000,
  );
  const block = paragraph(
    span(`${icon} ${heading}`, { bold: true }),
    span(`\n${cause}\n`),
    span('What to do: ', { bold: true }),
    span(fix),
  );
  return { summary: `${heading}. ${cause} ${fix}`, blocks: [block], files: [] };
}

function usualFix({ error, requests }: RunView): string | undefined {
  if (error?.code !== 'rejected') return error && usualFixes[error.code];
  return requests.some(({ kind, status }) => kind === 'approval' && status === 'rejected')
    ? 'Talk to the approver before you run it again.'
    : 'Nothing, unless you want to run it again.';
}

function nameOf({ id, description }: RunView['steps'][number]): string {
  const step = `step ${oneLine(id, 100)}`;
  return description && description !== id ? `${oneLine(description, 200)} (${step})` : step;
}

function footer(run: RunView): KnownBlock[] {
  const facts = [
    `${formatUsd(run.spent.cost)} of ${formatUsd(run.budget.cost)}`,
    `${run.spent.calls} of ${run.budget.calls} calls`,
    formatDuration(run.spent.timeMs),
    `run ${run.id}`,
  ];
  // A person cannot repeat what a trigger did: their run would have no alert.
  const again = run.trigger ? [] : [button('Run again', 'run_again', run.id)];
  const all = [...followUpButtons(run), ...sourcesButtons(run, RESULT), ...again];
  const blocks: KnownBlock[] = [smallPrint(facts.join(' · '))];
  for (const { needsClick } of run.followUps) if (needsClick) blocks.push(smallPrint(needsClick));
  while (all.length > 0) blocks.push(buttons(...all.splice(0, MOST_BUTTONS)));
  return blocks;
}

function followUpButtons({ id, followUps }: RunView): Button[] {
  return followUps.map(({ index, label, writes }) => ({
    ...button(label, 'follow_up', `${id} ${index}`),
    // Slack refuses two buttons in a row with one id.
    action_id: `follow_up:${index}`,
    ...(writes && { style: 'danger' }),
  }));
}

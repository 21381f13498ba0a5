import type { Button, KnownBlock, ModalView, RichTextElement } from '@slack/types';
import { withoutMarks } from '../../core/marks/show.js';
import type { Post } from '../../core/ports.js';
import type { Query } from '../../core/trace.js';
import { count, listOf } from '../../core/wording.js';
import type { RunView } from '../../service/run-view.js';
import {
  describeSource,
  numberQueries,
  sourcesShownIn,
  type SourcedFigure,
} from '../../service/sources.js';
import { withoutCards } from '../card-numbers.js';
import { exactBlocks, reveal } from './exact.js';
import { labelsOf } from './labels.js';
import { isPrivate } from './privacy.js';
import type { RequestProps } from './request.js';
import { commandOf } from './status.js';
import { bullets, button, clip, modalView, oneLine, paragraph, smallPrint, span } from './text.js';

/** The key of a result's first message. */
export const RESULT = 'result/0';

// A modal holds 100 blocks, and these make at most 20 for figures and 40 for queries.
const MOST_FIGURES = 100;
const FIGURES_PER_BLOCK = 5;
const LINE_CHARACTERS = 350;
const MOST_QUERIES = 10;
const QUERY_ROOM = { characters: 2600, lines: 60 };

/** The figures in a run's result, or in the post that it made under this key. */
export function sourcesOfMessage(run: RunView, key: string, post?: Post): SourcedFigure[] {
  if (!post) return sourcesShownIn(run, run.reply);
  const [, step = ''] = key.split(/[/[]/);
  return sourcesShownIn(run, [{ name: step, value: withoutMarks(post.text) }]);
}

export function sourcesOfRequest({ run, request, byRequester }: RequestProps): SourcedFigure[] {
  if (isPrivate(run) && !byRequester) return [];
  return sourcesShownIn(run, [{ name: request.step, value: request.arguments }]);
}

/** No button on a private run's post: the sources are the requester's alone. */
export function sourcesButtons(run: RunView, key: string, post?: Post): Button[] {
  const isOffered = !(post && isPrivate(run)) && sourcesOfMessage(run, key, post).length > 0;
  return isOffered ? [button('Sources', 'show_sources', `${run.id} ${key}`)] : [];
}

export function requestSourcesButtons(props: RequestProps): Button[] {
  const isOffered = sourcesOfRequest(props).length > 0;
  return isOffered ? [button('Sources', 'show_request_sources', props.request.id)] : [];
}

/** Without `withValues`, shows queries unfilled, since their values quote the run's inputs. */
export function sourcesView(
  run: RunView,
  figures: SourcedFigure[],
  withValues: boolean,
): ModalView {
  const listed = figures.slice(0, MOST_FIGURES);
  const { queries, references } = numberQueries(listed);
  const lines = listed.map((figure, index) => figureLine(figure, references[index]));
  const blocks: KnownBlock[] = [];
  while (lines.length > 0) blocks.push(bullets(lines.splice(0, FIGURES_PER_BLOCK)));

  const unlisted = [
    figures.length > MOST_FIGURES && count(figures.length - MOST_FIGURES, 'more figure'),
    queries.length > MOST_QUERIES &&
      count(queries.length - MOST_QUERIES, 'more query', 'more queries'),
  ].filter((part) => part !== false);
  const labels = labelsOf({ ...run, labels: run.labels.filter((label) => label === 'sample') });
  const whole = `"skillrail runs show ${run.id}"`;
  return modalView('Sources', [
    paragraph(span(`Where each figure that a model wrote for ${commandOf(run)} comes from.`)),
    ...blocks,
    ...queries
      .slice(0, MOST_QUERIES)
      .flatMap((query, index) => [
        queryHeading(query, index + 1),
        ...queryBlocks((withValues && query.text) || query.written, whole),
      ]),
    ...(unlisted.length > 0 ? [smallPrint(`⚠️ ${whole} has ${listOf(unlisted)}.`)] : []),
    ...(labels ? [smallPrint(labels)] : []),
  ]);
}

function figureLine(figure: SourcedFigure, reference = ''): RichTextElement[] {
  // A column's name can mark a cell as a card number, and the figure must be masked with it.
  const cells = figure.cells.map((cell) => ({
    ...cell,
    value: cell.value && withoutCards({ name: cell.column ?? '', value: cell.value }).value,
  }));
  const isCard = cells.some(({ value }, index) => value !== figure.cells[index]?.value);
  const shown = isCard ? { ...figure, figure: '••••', calculation: undefined, cells } : figure;
  const line = (text: string, limit: number): string => oneLine(reveal(withoutCards(text)), limit);
  return [
    span(`${figure.verdict === 'traced' ? '' : '⚠️ '}${line(shown.figure, 60)}`, { bold: true }),
    span(`: ${line(describeSource(shown), LINE_CHARACTERS)}${clip(reference, 50)}`),
  ];
}

function queryHeading({ step, tool }: Query, number: number): KnownBlock {
  return paragraph(
    span(`Query ${number}`, { bold: true }),
    span(` · step ${oneLine(step, 100)} · `),
    span(oneLine(tool, 80), { code: true }),
  );
}

function queryBlocks(text: string | undefined, whole: string): KnownBlock[] {
  return text ? exactBlocks(reveal(withoutCards(text)), QUERY_ROOM, `${whole} has more.`) : [];
}

// Where the figures of a run's answers come from, and which of them a message shows.
import { groupBy } from '../core/collections.js';
import type { Citation, Figure } from '../core/figure.js';
import { isContainer, type Json } from '../core/json.js';
import { valueContaining, type Query, type Trace } from '../core/trace.js';
import type { RunState } from '../store/run-state/index.js';
import type { ServiceParts } from './parts.js';
import type { RunView } from './run-view.js';

/** A model's answer. Each figure's `problem` is omitted, since it may quote uncited cells. */
export interface AnswerView extends Pick<Trace, 'queries' | 'reaches'> {
  step: string;
  /** A revision has replaced this answer. */
  superseded: boolean;
  figures: (Pick<Figure, 'text' | 'verdict' | 'cells' | 'calculation'> & {
    /** The figure's line, from the previous figure to the end of this one. */
    phrase: string;
  })[];
}

export interface SourcedFigure {
  figure: string;
  /** The step that stated the figure. */
  step: string;
  verdict: Figure['verdict'];
  cells: Citation[];
  calculation?: string;
  queries: Query[];
}

/** A step's text or arguments, or a reply's output, named after that step or output. */
type Content = { name: string; value: Json };

/** An answer, and those of its figures that are shown. */
type Found = { answer: AnswerView; figures: AnswerView['figures'] };

const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;

export function answerViews({ store }: ServiceParts, { traces }: RunState): Promise<AnswerView[]> {
  const current = new Set(traces.current());
  const withFigures = traces.all().filter(({ traced, untraced }) => traced + untraced > 0);
  return Promise.all(
    withFigures.map(async (event) => {
      const { answer, figures, queries, reaches } = await store.blobs.json<Trace>(event.trace);
      return {
        step: event.step,
        superseded: !current.has(event),
        queries,
        reaches,
        figures: figures.map((figure, index) => {
          const { text, verdict, cells, calculation } = figure;
          const phrase = phraseOf(answer, figure, figures[index - 1]);
          return { text, verdict, cells, calculation, phrase };
        }),
      };
    }),
  );
}

/** Every figure of the run's current answers. */
export function allSources({ answers }: RunView): SourcedFigure[] {
  return answers
    .filter(({ superseded }) => !superseded)
    .flatMap((answer) => answer.figures.map((figure) => entryOf(answer, figure)));
}

/** Only the figures in `contents`: the reader of one message may not be allowed to see another. */
export function sourcesShownIn({ answers }: RunView, contents: Content[]): SourcedFigure[] {
  const found = answers.flatMap((answer) => {
    const text = textOf(
      contents.flatMap(({ name, value }) => (answer.reaches.includes(name) ? [value] : [])),
    );
    const [words, numbers] = [wordsOf(text), new Set(numbersIn(text))];
    const figures = answer.figures.filter(({ phrase }) =>
      /\p{L}/u.test(phrase)
        ? words.includes(wordsOf(phrase))
        : numbersIn(phrase).every((number) => numbers.has(number)),
    );
    return figures.length > 0 ? [{ answer, figures }] : [];
  });
  return found
    .filter((one) => !found.some((other) => fitsBetter(other, one, found)))
    .flatMap(({ answer, figures }) => figures.map((figure) => entryOf(answer, figure)));
}

/** A step's drafts and items share wording, so only the answer that best matches the text is kept. */
function fitsBetter(other: Found, one: Found, all: Found[]): boolean {
  if (other.answer.step !== one.answer.step) return false;
  const missing = ({ answer, figures }: Found): number => answer.figures.length - figures.length;
  if (!other.answer.superseded && !one.answer.superseded)
    return missing(other) === 0 && missing(one) > 0;
  const lead = other.figures.length - missing(other) - (one.figures.length - missing(one));
  return lead > 0 || (lead === 0 && all.indexOf(other) > all.indexOf(one));
}

/** Such as `73 − 60, from open of Web = 73; before of Web = 60, in rows of step fetch`. */
export function describeSource({ verdict, cells, calculation }: SourcedFigure): string {
  if (verdict === 'untraced') return 'untraced: nothing in the data accounts for it';
  if (verdict === 'contradicted') return 'contradicted: the data says otherwise';
  const places = groupBy(cells, placeOf);
  const cited = [...places].map(([place, inPlace]) => {
    const named = inPlace.map(describeCell).filter(Boolean);
    return named.length > 0 ? `${named.join('; ')}, in ${place}` : place;
  });
  return [calculation, cited.join('; ')].filter(Boolean).join(', from ');
}

/** The distinct queries, and for each figure a reference such as ` · query 1, 2`. */
export function numberQueries(figures: SourcedFigure[]): {
  queries: Query[];
  references: string[];
} {
  const queries = unique(figures.flatMap((figure) => figure.queries));
  const numbers = new Map(queries.map((query, index) => [JSON.stringify(query), index + 1]));
  const references = figures.map((figure) => {
    const own = figure.queries.map((query) => numbers.get(JSON.stringify(query)));
    return own.length > 0 ? ` · query ${own.join(', ')}` : '';
  });
  return { queries, references };
}

function placeOf({ source, step, row, column }: Citation): string {
  if (!step) return source;
  const name = source.replace(`steps.${step}.`, '');
  return name === column && !row ? `step ${step}` : `${name} of step ${step}`;
}

function describeCell({ row, column, value }: Citation): string {
  return [[column, row].filter(Boolean).join(' of '), value].filter(Boolean).join(' = ');
}

function entryOf(
  { step, queries }: AnswerView,
  { text, verdict, cells, calculation }: AnswerView['figures'][number],
): SourcedFigure {
  const behind = cells.flatMap(({ source }) => queries.filter((one) => one.source === source));
  const own = unique(behind.map(({ query }) => query));
  return { figure: text, step, verdict, cells, calculation, queries: own };
}

function unique(queries: Query[]): Query[] {
  return [...new Map(queries.map((query) => [JSON.stringify(query), query])).values()];
}

function phraseOf(answer: Json, figure: Figure, before?: Figure): string {
  const { path, start, text } = figure;
  const written = valueContaining(answer, figure);
  if (typeof written !== 'string') return text;
  const isInSameText = before && String(before.path) === String(path);
  const from = Math.max(
    isInSameText ? Math.min(start, before.start + before.text.length) : 0,
    written.lastIndexOf('\n', start) + 1,
  );
  return written.slice(from, start + text.length);
}

function textOf(value: Json): string {
  if (isContainer(value)) return Object.values(value).map(textOf).join('\n');
  return String(value);
}

/** Ignores case and punctuation, which a template may change. */
function wordsOf(text: string): string {
  return ` ${(text.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? []).join(' ')} `;
}

function numbersIn(text: string): number[] {
  return (text.match(NUMBER) ?? []).map((number) => Number(number.replaceAll(',', '')));
}

import { isContainer, mapItems, type Json } from '../json.js';
import { hasMarks, markedTexts, readMarks, type MarkKind, type Mark } from './copy.js';

const MEANINGS: Record<MarkKind, string> = {
  untraced: 'not found in the data',
  contradicted: 'the data says otherwise',
};
const DOUBTS = Object.keys(MEANINGS) as MarkKind[];
const MAX_NAMED_FIGURES = 10;
/** Masking detects some card numbers only by a nearby label, which a list of figures lacks. */
const MAY_BE_CARD = /(?:\d[-. ]?){13}/;

const FENCED_CODE =
  /^(?<margin>[ \t>]*(?:(?:[-+*]|\d+[.)]) +)?)(?<fence>`{3,}(?!.*`)|~{3,}).*$[^]*?(?:^[ \t>]*\k<fence>[`~]*[ \t]*$|(?![^]))/gm;
/** An indented block is code, unless it continues a list item. */
const INDENTED_CODE =
  /^(?= {4}|\t)(?<=(?<![^])\n*|^(?![-+*] |\d+[.)] )\S.*\n\n+).*(?:\n+(?: {4}|\t).*)*/gm;
/**
 * A card or phone number, an email or an id. A mark must not split one, or masking would miss it.
 */
const JOINED =
  /\+?\d{1,4}(?:(?:\)? |[-–.\u00A0]| {2})\(?\d{2,6}){2,5}(?![\w,])|[A-Za-z\d]+(?:[-_.:@+][A-Za-z\d]+)*/g;
/** Markdown that a mark must not split: code, a URL, a link's target, an emoji or a list number. */
const MARKUP =
  /(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|\]\([^\s()]*(?:\([^\s()]*\)[^\s()]*)*(?: "[^"\n]*")?\)|<[a-z]+:[^\s<>]+>|\b(?:https?:\/\/|www\.)[^\s<>|]*[^\s<>|.,;:!?)*_]|(?<!\S):[\w+-]+:|^[ \t>]*\d+[.)](?= )/gm;
/** A unit or a Korean ending belongs to its figure. */
const REST_OF_WORD = /^[\p{Script=Latin}\p{Script=Hangul}%]+/u;
const EMPHASIS = /^(?:\*+|_+|~~)/;

/** A marked copy as people read it: `73 [untraced]`. */
export function showMarks<T extends Json>(copy: T): T;
export function showMarks(copy: Json): Json {
  if (!hasMarks(copy)) return copy;
  if (isContainer(copy)) return mapItems(copy, (child) => showMarks(child));
  const { text, marks } = readMarks(String(copy));
  let [shown, done] = ['', 0];
  for (const [at, words] of insertions(text, marks).sort(([a], [b]) => a - b)) {
    shown += text.slice(done, at) + words;
    done = at;
  }
  return shown + text.slice(done);
}

/** The legend for the marks in a shown value. Undefined if it has none. */
export function legendOf(shown: unknown): string | undefined {
  const text = JSON.stringify(shown ?? null);
  const used = DOUBTS.filter((doubt) => text.includes(` [${doubt}]`));
  const meanings = used.map((doubt) => `[${doubt}] = ${MEANINGS[doubt]}`);
  return used.length > 0 ? `⚠️ ${meanings.join(' · ')}` : undefined;
}

/** A copy's distinct marked figures, for listing beside a value that cannot hold marks. */
export function figuresIn(copy: Json): string[] {
  return [...new Set(markedTexts(copy).flatMap(({ text, marks }) => namesOf(text, marks)))];
}

/** Such as `In the file: 73 [untraced]`. */
export function listMarkedFigures(place: string, figures: string[] = []): string | undefined {
  const others = figures.length - MAX_NAMED_FIGURES;
  const named =
    figures.slice(0, MAX_NAMED_FIGURES).join(', ') + (others > 0 ? ` and ${others} more` : '');
  return figures.length > 0 ? `In ${place}: ${named}` : undefined;
}

/** Removes the marks from a shown text, so that two texts can be compared without them. */
export function withoutMarks(shown: string): string {
  return shown
    .replace(/^.*In the code below: .*\n+/gm, '')
    .replace(/ \[(?:untraced|contradicted)\](?: (?=[([]))?/g, '');
}

function namesOf(text: string, marks: Mark[]): string[] {
  const names = widened(text, marks, JOINED).map(({ start, end, doubt }) => {
    const figure = text.slice(start, end);
    return `${MAY_BE_CARD.test(figure) ? 'a long number' : figure} [${doubt}]`;
  });
  return [...new Set(names)];
}

/** Extends each mark over any match of the pattern that it starts or ends in. */
function widened(text: string, marks: Mark[], pattern: RegExp): Mark[] {
  const matches = [...text.matchAll(pattern)];
  const around = (at: number): RegExpExecArray | undefined =>
    matches.find(({ 0: whole, index }) => index <= at && at < index + whole.length);
  return marks.map(({ start, end, doubt }) => {
    const last = around(end - 1);
    return {
      start: around(start)?.index ?? start,
      end: last ? last.index + last[0].length : end,
      doubt,
    };
  });
}

/**
 * The labels to insert, by offset. Figures in a code block are listed above it, to keep it
 * copyable.
 */
function insertions(text: string, marks: Mark[]): [number, string][] {
  const found = new Map<number, string>();
  const inProse = new Set(marks);
  const blocks = [...text.matchAll(FENCED_CODE), ...text.matchAll(INDENTED_CODE)];
  for (const { 0: code, index, groups } of blocks) {
    const inside = [...inProse].filter(({ end }) => end > index && end <= index + code.length);
    const line = listMarkedFigures('the code below', namesOf(text, inside));
    if (line) found.set(index, groups ? `${groups.margin}${line}\n` : `${line}\n\n`);
    for (const mark of inside) inProse.delete(mark);
  }
  for (const { end, doubt } of widened(text, widened(text, [...inProse], JOINED), MARKUP)) {
    const at = endOfWord(text, end);
    // The space keeps Markdown from reading the label and a following bracket as a link.
    const words = ` [${doubt}]${/[([]/.test(text.charAt(at)) ? ' ' : ''}`;
    if (!found.has(at) || doubt === 'contradicted') found.set(at, words);
  }
  return [...found];
}

/**
 * The end of the word and any closing emphasis, which Markdown may miss after a label's bracket.
 */
function endOfWord(text: string, at: number): number {
  const rest = text.slice(at, at + 40);
  const [stars = ''] = EMPHASIS.exec(rest) ?? [];
  const line = text.slice(text.lastIndexOf('\n', at - 1) + 1, at).replace(/^[ \t>]*\* /, '');
  const runs = line.match(/(?<!\\)(?:\*+|_+|~~)/g)?.filter((run) => run[0] === stars[0]) ?? [];
  const { length } = runs.length % 2 === 1 ? stars : (REST_OF_WORD.exec(rest)?.[0] ?? '');
  return length > 0 ? endOfWord(text, at + length) : at;
}

import type { Figure } from '../../core/figure.js';
import { isObject, type Json } from '../../core/json.js';
import { cellsOf, isTableRule } from '../sources/embedded.js';
import { dateOf } from '../text/dates.js';
import { toAscii } from '../text/span.js';
import { wordsOf } from '../text/words.js';

/** A sentence of an answer, without its Markdown. */
export interface Sentence {
  text: string;
  /** Each character's offset in `written`, or -1 for added text such as a table cell's headers. */
  offsets: number[];
  /** The original text that holds the sentence. `path` locates that text in the answer. */
  written: string;
  path: Figure['path'];
  /** The parent bullets and headings, nearest first. */
  headings: string[];
  /** The previous sentence of the same paragraph. */
  previous?: string;
}

type Piece = Pick<Sentence, 'text' | 'offsets'>;

const MARKUP =
  /[*`]+|~~|(?<![\p{L}\d])_+|_+(?![\p{L}\d])|\]\([^)\s]*\)|<[@#!][^>]*>|(?<!\S):[a-z_]+:/gu;
const LINE_START =
  /^(?<indent>[ \t>]*)(?:(?<heading>#{1,6} )|(?<bullet>[-+*•◦·] +))?(?:[*_]*\(?(?<number>\d{1,3})[.)](?=[\s*_]))?/;
const ABBREVIATION =
  /\b(?:vs|prev|avg|est|approx|no|inc|co|corp|e\.g|i\.e|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|[a-z])\.$/i;
/** The lookahead keeps a Korean date such as "2026. 3. 31." in one sentence. */
const SENTENCE_END = /[.!?。]+(?=\s|$)(?! \d\d?\.(?!\d))/g;
const NUMERIC = /^\s*[-+$₩€£▲▼↑↓]* ?\d/;
const MAX_NAME_WORDS = 3;
/** A sentence with more figures is split, because its figures are compared in pairs. */
const MAX_FIGURES = 40;
/** The places where a long sentence may be split: after a comma, or before a number. */
const BREAK_POINT = /(?<=, )|(?<![\d.]|\d,(?=\d{3}))(?=\d)/g;

/**
 * Splits an answer into sentences. Each value of a structured answer is prefixed with its keys and
 * the names in its object: `{ team: "Core", open: 41 }` gives "Core open: 41".
 */
export function sentencesOf(answer: Json, path: Figure['path'] = [], names = ''): Sentence[] {
  if (Array.isArray(answer))
    return answer.flatMap((item, at) => sentencesOf(item, [...path, at], names));
  if (isObject(answer)) {
    const own = Object.values(answer).filter(isName).join(' ');
    return Object.entries(answer).flatMap(([key, value]) =>
      sentencesOf(value, [...path, key], own || names),
    );
  }
  const written = String(answer);
  const keys = path
    .filter((key) => typeof key === 'string')
    .map((key) => (/\d/.test(key) ? key : wordsOf(key).join(' ')));
  const isValue = path.length > 0 && !/\p{L}{2}.*\s.*\p{L}{2}|\n/u.test(written);
  const whole = { text: written, offsets: Array.from({ length: written.length }, (_, at) => at) };
  const pieces = isValue
    ? [{ ...withHeader(`${names} ${keys.join(' ')}`, withoutMarkup(whole)), headings: [] }]
    : layOut(whole).map((piece) => ({
        ...piece,
        headings: [...piece.headings, names].filter(Boolean),
      }));
  return pieces.map((piece) => ({ ...piece, written, path }));
}

function isName(value: Json): value is string {
  return (
    typeof value === 'string' &&
    wordsOf(value).length <= MAX_NAME_WORDS &&
    !/[.!?]$|^[-+$₩€£]?[\d,.]+\S?$/.test(value)
  );
}

function layOut(whole: Piece): (Piece & Pick<Sentence, 'headings' | 'previous'>)[] {
  const lines = split(whole, /\n/g);
  const listNumbers = new Set([1]);
  /** List numbers count up from 1, so any other line that starts with "42. " states a figure. */
  const isListNumber = (text: string | undefined): boolean =>
    listNumbers.has(Number(text)) && Boolean(listNumbers.add(Number(text) + 1));
  let outline: { depth: number; text: string }[] = [];
  let header: string[] | undefined;

  return lines.flatMap((line, index) => {
    if (isTableRule(line.text)) return [];
    const cells = cellsOf(line.text)?.map(({ text, start }) =>
      withoutMarkup(slice(line, start, start + text.length)),
    );
    const startsTable =
      isTableRule(lines[index + 1]?.text ?? '') || line.text.trimStart().startsWith('|');
    if (cells && (header ?? startsTable)) {
      const headings = outline.map(({ text }) => text).reverse();
      const pieces = cellsUnder(header ?? [], cells).slice(isListNumber(cells[0]?.text) ? 1 : 0);
      header ??= cells.map(({ text }) => text);
      return pieces.map((piece) => ({ ...piece, headings }));
    }
    header = undefined;

    const { 0: lead = '', groups = {} } = LINE_START.exec(line.text) ?? {};
    const { indent = '', heading, bullet, number } = groups;
    const isNumbered = isListNumber(number);
    const body = withoutMarkup(
      slice(line, number && !isNumbered ? lead.indexOf(number) : lead.length),
    );
    if (body.text.trim() === '') return [];
    const opensList =
      !/[.!?]$/.test(line.text.trim()) &&
      LINE_START.exec(lines[index + 1]?.text ?? '')?.groups?.bullet;
    const isTitle = opensList || /^\*\*[^*]+\*\*:?$|:$/.test(line.text.trim());
    const depth = heading
      ? heading.length - 10
      : bullet || isNumbered
        ? indent.length + 1
        : isTitle
          ? -1
          : 0;
    outline = outline.filter((above) => above.depth < depth);
    const headings = outline.map(({ text }) => text).reverse();
    if (depth !== 0) outline.push({ depth, text: body.text });

    return sentencesIn(body).map((piece, at, pieces) => ({
      ...piece,
      headings,
      previous: pieces[at - 1]?.text,
    }));
  });
}

/** Prefixes each cell of a table row with the row's name and its header: "Core Open: 41". */
function cellsUnder(header: string[], cells: Piece[]): Piece[] {
  const isFigure = ({ text }: Piece): boolean => NUMERIC.test(text) && !isDate(text.trim());
  const first = cells.findIndex((cell) => !isFigure(cell));
  const end = cells.findIndex((cell, at) => at > first && NUMERIC.test(cell.text));
  const names = cells.slice(first, end < 0 ? first + 1 : end);
  return cells.map((cell, at) =>
    names.includes(cell) || header.length === 0
      ? cell
      : withHeader(`${names.map(({ text }) => text).join(' ')} ${header[at] ?? ''}`, cell),
  );
}

function isDate(text: string): boolean {
  return /^\d\d?[-/]\d\d?$/.test(text) || dateOf(text) !== undefined;
}

function withHeader(words: string, { text, offsets }: Piece): Piece {
  const head = `${words
    .replace(/[(),;:]/g, ' ')
    .replace(/\s+/g, ' ')
    .trim()}: `;
  return {
    text: head + text,
    offsets: [...Array.from({ length: head.length }, () => -1), ...offsets],
  };
}

function sentencesIn(line: Piece): Piece[] {
  const isEnd = (end: number): boolean =>
    !ABBREVIATION.test(line.text.slice(Math.max(0, end - 12), end));
  return split(line, SENTENCE_END, isEnd).flatMap(splitLongSentence);
}

/** Splits a sentence that has too many figures, at a comma if one comes soon enough. */
function splitLongSentence(sentence: Piece): Piece[] {
  let figures = 0;
  return split(sentence, BREAK_POINT, (end) => {
    const isComma = sentence.text[end - 1] === ' ' && sentence.text[end - 2] === ',';
    const isEnd = ++figures > MAX_FIGURES * (isComma ? 1 : 2);
    if (isEnd) figures = 0;
    return isEnd;
  });
}

function split(piece: Piece, pattern: RegExp, isEnd = (_end: number): boolean => true): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  for (const { 0: mark, index } of piece.text.matchAll(pattern)) {
    if (!isEnd(index + mark.length)) continue;
    pieces.push(slice(piece, start, index));
    start = index + mark.length;
  }
  return [...pieces, slice(piece, start)];
}

function slice({ text, offsets }: Piece, start: number, end?: number): Piece {
  return { text: text.slice(start, end), offsets: offsets.slice(start, end) };
}

function withoutMarkup(piece: Piece): Piece {
  const parts = split(piece, MARKUP);
  return {
    text: toAscii(parts.map(({ text }) => text).join('')),
    offsets: parts.flatMap(({ offsets }) => offsets),
  };
}

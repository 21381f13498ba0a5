import type { KnownBlock } from '@slack/types';
import type { Artifact } from '../../core/artifact.js';
import { maxCells, toCsv } from '../../core/csv.js';
import type { Json, JsonObject } from '../../core/json.js';
import { stringifyJson, textOrJson } from '../../core/json-text.js';
import { defaultLimits } from '../../core/limits.js';
import { legendOf } from '../../core/marks/show.js';
import { count } from '../../core/wording.js';
import { markdownBlocks, markdownWords } from './markdown.js';
import { TABLE_LIMITS, tableBlock } from './table.js';
import { clip, smallPrint } from './text.js';

export interface File {
  name: string;
  title?: string;
  /** Plain text, shown above the file. */
  comment?: string;
  /** Text is built lazily, at upload: a result can be large, and is rendered often. */
  content: Artifact | (() => string);
}

/** The blocks that fit in a message and, if they are cut, the whole as a file. */
export interface Preview {
  blocks: KnownBlock[];
  file?: File;
}

// Slack refuses a message of over 50 blocks or about 13,000 characters. This leaves room for
// the labels, cost and buttons around a preview.
const MOST_BLOCKS = 36;
const MOST_CHARACTERS = 9000;
const MOST_JSON = 30_000;
const PREVIEW_CHARACTERS = 2500;
const PREVIEW_ROWS = 10;
const WHOLE_ROWS = 30;
const CELL_CHARACTERS = 200;

export function previewMarkdown(markdown: string, fileName: string): Preview {
  if (markdown.length <= MOST_CHARACTERS) {
    const blocks = markdownBlocks(markdown);
    if (fits(blocks)) return { blocks };
  }
  const blocks = shrinkToFit(PREVIEW_CHARACTERS, (size) => markdownBlocks(opening(markdown, size)));
  return {
    blocks: [...blocks, smallPrint(`This is only the beginning. All of it is in ${fileName}.`)],
    file: { name: fileName, comment: legendOf(markdown), content: () => markdown },
  };
}

/** For a notification or a file's comment, which have no rich text. */
export function previewWords(markdown: string): string {
  return markdownWords(clip(markdown, MOST_CHARACTERS));
}

export function previewRows(rows: JsonObject[], fileName: string): Preview {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const grid = (some: JsonObject[], shown: string[]): string[][] => [
    shown,
    ...some.map((row) => shown.map((column) => cellText(row[column]))),
  ];
  if (rows.length <= WHOLE_ROWS && columns.length <= TABLE_LIMITS.columns) {
    const whole = grid(rows, columns);
    const blocks = [tableBlock(whole)];
    if (whole.flat().every((cell) => cell.length <= CELL_CHARACTERS) && fits(blocks)) {
      return { blocks };
    }
  }
  const corner = grid(rows.slice(0, PREVIEW_ROWS), columns.slice(0, TABLE_LIMITS.columns));
  const blocks = shrinkToFit(CELL_CHARACTERS, (size) => [
    tableBlock(corner.map((row) => row.map((cell) => clip(cell, size)))),
  ]);
  const size = `${count(rows.length, 'row')} and ${count(columns.length, 'column')}`;
  const file =
    rows.length * columns.length > maxCells(defaultLimits.result_bytes)
      ? { name: fileName.replace(/\.csv$/, '.json'), content: () => stringifyJson(rows) }
      : { name: fileName, content: () => toCsv(rows, columns) };
  return {
    blocks: [...blocks, smallPrint(`This is only a preview. All ${size} are in ${file.name}.`)],
    file: { ...file, comment: legendOf(rows) },
  };
}

function cellText(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  return textOrJson(value);
}

/** The start of a text, up to the end of a line where one is near. */
function opening(text: string, size: number): string {
  const start = clip(text, size);
  const lineEnd = start.lastIndexOf('\n');
  return start !== text && lineEnd > size / 2 ? start.slice(0, lineEnd) : start;
}

function shrinkToFit(size: number, render: (size: number) => KnownBlock[]): KnownBlock[] {
  const blocks = render(size);
  return fits(blocks) ? blocks : shrinkToFit(Math.floor(size / 2), render);
}

function fits(blocks: KnownBlock[]): boolean {
  let characters = 0;
  const json = JSON.stringify(blocks, (key, value: unknown) => {
    if ((key === 'text' || key === 'url') && typeof value === 'string') characters += value.length;
    return value;
  });
  return blocks.length <= MOST_BLOCKS && characters <= MOST_CHARACTERS && json.length <= MOST_JSON;
}

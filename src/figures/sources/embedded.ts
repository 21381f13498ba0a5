import { parse } from 'csv-parse/sync';
import type { Json, JsonObject } from '../../core/json.js';
import { parseJson } from '../../core/json-text.js';

const JSON_START = /[[{]\s*["[{]/g;
/** A first line of short names. The group captures the delimiter. */
const CSV_HEADER = /^\uFEFF?"?\p{L}[^,;\t\n.]{0,40}([,;\t])[^\n.]+\n/u;
const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/;

/** Extracts JSON values and Markdown tables from a text, or reads the whole text as CSV. */
export function embeddedIn(text: string): { values: Json[]; rest: string } {
  const rows = csvRows(text);
  if (rows) return { values: [rows], rest: '' };
  const json = takeJson(text);
  const tables = takeTables(json.rest);
  // Lines of JSON, as in a log, are rows of one table.
  const values =
    json.values.length > 1 && !json.values.some(Array.isArray) ? [json.values] : json.values;
  return { values: [...values, ...tables.values], rest: tables.rest };
}

/** The cells of a Markdown table's line, each with its offset. Undefined for any other line. */
export function cellsOf(line: string): { text: string; start: number }[] | undefined {
  if (!line.includes('|')) return undefined;
  const cells = [...line.matchAll(/(?<=^|(?<!\\)\|)(?:\\\||[^|])*/g)].map(({ 0: text, index }) => ({
    text,
    start: index,
  }));
  const inner = cells.filter(({ text }, at) => text.trim() || (at > 0 && at < cells.length - 1));
  return inner.length > 1 ? inner : undefined;
}

export function isTableRule(line: string): boolean {
  return line.includes('|') && TABLE_RULE.test(line);
}

function csvRows(text: string): Json[] | undefined {
  const delimiter = CSV_HEADER.exec(text)?.[1];
  if (!delimiter) return undefined;
  try {
    const rows = parse<JsonObject>(text, {
      delimiter,
      bom: true,
      columns: true,
      trim: true,
      skip_empty_lines: true,
    });
    // One row is not enough, since two lines of prose may happen to have equal numbers of commas.
    return rows.length > 1 ? rows : undefined;
  } catch {
    return undefined;
  }
}

function takeJson(text: string): { values: Json[]; rest: string } {
  const values: Json[] = [];
  let [rest, taken, read] = ['', 0, 0];
  for (const { index } of text.matchAll(JSON_START)) {
    if (index < read) continue;
    read = endOfJson(text, index);
    try {
      values.push(parseJson(text.slice(index, read)));
      [rest, taken] = [`${rest + text.slice(taken, index)}\n`, read];
    } catch {
      // The text only looked like JSON, so it stays in `rest`.
    }
  }
  return { values, rest: rest + text.slice(taken) };
}

/**
 * The offset after the bracket that closes the one at `start`, or after the first non-JSON
 * character.
 */
function endOfJson(text: string, start: number): number {
  const tokens = /"(?:[^"\\\n]|\\.)*"|[[\]{}]|true|false|null|[^\s\d,:.eE+-]/g;
  tokens.lastIndex = start;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if ('[{'.includes(token)) depth++;
    else if (']}'.includes(token) ? --depth === 0 : token.length === 1) return index + 1;
  }
  return text.length;
}

function takeTables(text: string): { values: Json[]; rest: string } {
  if (!text.includes('|')) return { values: [], rest: text };
  const blocks: { lines: string[]; rows: string[][] }[] = [];
  for (const line of text.split('\n')) {
    const cells = cellsOf(line)?.map((cell) => cell.text.replaceAll('\\|', '|').trim());
    const block = blocks.at(-1);
    if (!block || !cells || cells.length !== block.rows[0]?.length)
      blocks.push({ lines: [line], rows: cells ? [cells] : [] });
    else {
      block.lines.push(line);
      if (!isTableRule(line)) block.rows.push(cells);
    }
  }
  // A log may also separate fields with bars, but has no rule line and no leading bar.
  const isTable = ({ lines, rows }: (typeof blocks)[number]): boolean =>
    rows.length > 1 &&
    lines.slice(0, 2).some((line) => line.trimStart().startsWith('|') || isTableRule(line));
  return {
    values: blocks
      .filter(isTable)
      .map(({ rows: [header = [], ...rows] }) =>
        rows.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at] || null]))),
      ),
    rest: blocks.flatMap((block) => (isTable(block) ? [] : block.lines)).join('\n'),
  };
}

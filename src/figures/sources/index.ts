import { groupBy } from '../../core/collections.js';
import type { Source } from '../../core/figure.js';
import type { Label } from './label.js';
import { meaningOf } from './meaning.js';
import { NameIndex } from './names.js';
import { reshape } from './reshape.js';
import { Sheets, type SourceText } from './sheets.js';
import { tableOf, type Table } from './table.js';
import { TextIndex } from './texts.js';

/** In a longer table, a number in a short cell is treated as an id: "Customer 748". */
const MAX_INDEXED_ROWS = 200;
const MAX_ID_LENGTH = 32;

/** A step's sources, as tables and as text. */
export class SourceData {
  readonly tables: Table[];
  /** The tables, without the one-row table of single values. */
  readonly lists: Table[];
  readonly names: NameIndex;
  /** Stems of the words in the columns' names. */
  readonly words: Set<string>;
  readonly #prose: SourceText[];
  #texts: TextIndex | undefined;

  constructor(sources: Source[]) {
    const sheets = new Sheets(sources);
    this.tables = reshape(sheets.all).flatMap((sheet) => tableOf(sheet) ?? []);
    this.lists = this.tables.filter(({ isRecord }) => !isRecord);
    applyStatedUnit(this.tables);
    applyTruncation(this.tables, this.lists);
    this.names = new NameIndex(this.tables);
    this.words = new Set(
      this.tables.flatMap(({ columns }) => columns.flatMap(({ words }) => words)),
    );
    this.#prose = sheets.prose;
  }

  /**
   * Built at first use, since most figures are in a table. Includes labels, which may hold figures.
   */
  get texts(): TextIndex {
    if (this.#texts) return this.#texts;
    const labels = this.tables.flatMap((table) => table.labels.filter(({ isKey }) => !isKey));
    const headers = this.tables.flatMap(({ columns }) =>
      columns.map(({ source, name }) => ({ source, text: name.replaceAll('_', ' ') })),
    );
    const cells = labels.map((label) => textOf(label, (cell) => !isId(cell, label)));
    const ids = labels.map((label) => textOf(label, (cell) => isId(cell, label)));
    const timestamps = this.tables.flatMap(({ dateColumns }) =>
      dateColumns.map((it) => textOf(it, (cell) => /^\d{9}/.test(cell))),
    );
    const prose = [...groupBy([...this.#prose, ...headers, ...cells], ({ source }) => source)].map(
      ([source, texts]) => ({
        source,
        text: texts.map(({ text }) => text).join('\n'),
      }),
    );
    return (this.#texts = new TextIndex(prose, [...ids, ...timestamps]));
  }
}

function isId(cell: string, { cells }: Label): boolean {
  return cells.length > MAX_INDEXED_ROWS && cell.length <= MAX_ID_LENGTH;
}

function textOf({ source, cells }: Label, keeps: (cell: string) => boolean): SourceText {
  return { source, text: cells.filter((cell) => cell !== undefined && keeps(cell)).join('\n') };
}

/**
 * Applies a value such as `unit: "USD millions"` to each money column that has no scale of its own.
 */
function applyStatedUnit(tables: Table[]): void {
  const stated = tables
    .find(({ isRecord }) => isRecord)
    ?.labels.filter(({ name }) => /^(?:units?|currency|단위)$/i.test(name));
  const { unit } = meaningOf(stated?.map(({ cells }) => cells[0]).join(' ') ?? '');
  if (unit?.kind !== 'money') return;
  for (const column of tables.flatMap(({ columns }) => columns))
    if (column.unit?.kind === 'money' && !column.unit.sizes) column.unit = unit;
}

/** Marks the only list as truncated if the data has `truncated: true` or `has_more: true`. */
function applyTruncation(tables: Table[], [list, another]: Table[]): void {
  const record = tables.find(({ isRecord }) => isRecord);
  const isTruncated = record?.labels.some(
    ({ name, cells }) => /^(?:truncated|has_more)$/.test(name) && cells[0] === name,
  );
  if (record && list && !another && isTruncated)
    record.truncatedAt = list.truncatedAt = list.rows.length;
}

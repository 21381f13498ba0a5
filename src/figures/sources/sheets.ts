import { groupBy } from '../../core/collections.js';
import type { Source } from '../../core/figure.js';
import {
  isContainer,
  isObject,
  orderedObject,
  type Json,
  type JsonObject,
} from '../../core/json.js';
import { stringifyJson } from '../../core/json-text.js';
import { isNumber } from '../../core/numbers.js';
import { embeddedIn } from './embedded.js';
import { meaningOf } from './meaning.js';

export type Cell = Exclude<Json, Json[] | JsonObject>;

/** Rows of plain cells, before any column is typed or interpreted. */
export interface Sheet {
  /** The source's name and the keys that lead here. */
  name: string;
  rows: number;
  fields: Map<string, Field>;
}

export interface Field {
  name: string;
  source: Source;
  cells: (Cell | undefined)[];
}

export interface SourceText {
  source: Source;
  text: string;
}

/** The field for an object's keys, when its entries become rows. */
const KEY = '';
/** The field for a row that is a single plain value. */
export const ITEM = '[]';
/**
 * Past these limits, values are read as text: rows that each have different keys would otherwise
 * make more cells than memory holds.
 */
const MAX_FIELDS = 200;
const MAX_SHEETS = 100;
const MAX_ZIPPED_LISTS = 20;
const MAX_CELL_LENGTH = 80;

type Labels = [string, Cell][];

/**
 * Lays out any values as sheets. A list of objects becomes a sheet, as does an object whose entries
 * look alike. A list inside a row becomes another sheet, whose rows inherit the outer row's labels.
 * All other values share one sheet with a single row.
 */
export class Sheets {
  readonly all: Sheet[];
  /** Text that is too long to be a cell. */
  readonly prose: SourceText[] = [];
  readonly #singleValues: Sheet = { name: '', rows: 1, fields: new Map() };
  readonly #byName = new Map<string, Sheet>();

  constructor(sources: Source[]) {
    this.all = [this.#singleValues];
    for (const source of sources) {
      // Two results of one tool share a name, but must not be merged into one sheet.
      this.#byName.clear();
      this.#put(source, this.#singleValues, source.name, source.value, []);
    }
  }

  /** Adds a value to the last row of `sheet`, or makes it a sheet of its own. */
  #put(source: Source, sheet: Sheet, name: string, value: Json, labels: Labels): void {
    const own = (): Sheet =>
      this.#sheet(sheet === this.#singleValues ? name : `${sheet.name}.${name}`);
    if (isContainer(value) && this.all.length > MAX_SHEETS && sheet === this.#singleValues) {
      this.prose.push({ source, text: stringifyJson(value) });
    } else if (Array.isArray(value)) {
      const rows = own();
      for (const item of value) this.#addRow(source, rows, item, labels);
    } else if (!isObject(value)) {
      this.#putCell(source, sheet, name, value, labels);
    } else if (sheet !== this.#singleValues) {
      for (const [key, item] of Object.entries(value))
        this.#put(source, sheet, `${name}.${key}`, item, labels);
    } else if (isNamedRecord(value)) {
      this.#addRow(source, own(), value, labels);
    } else {
      this.#putEntries(source, name, value, labels);
    }
  }

  /** Entries that look alike are rows, named by their keys. */
  #putEntries(source: Source, name: string, written: JsonObject, labels: Labels): void {
    const object = withHeaders(written);
    const keys = Object.keys(object);
    for (const [shape, alike] of groupBy(keys, (key) => shapeOf(object[key]))) {
      if (shape.startsWith('list') && alike.length > 1 && alike.length <= MAX_ZIPPED_LISTS) {
        this.#put(source, this.#singleValues, name, zip(alike, object), labels);
        continue;
      }
      const sheet =
        areRows(shape, alike, keys) &&
        this.#sheet(alike.length < keys.length ? `${name}.${alike[0]}` : name);
      for (const key of alike) {
        const value = object[key] ?? null;
        if (sheet) this.#addRow(source, sheet, value, [...labels, [KEY, key]]);
        else this.#put(source, this.#singleValues, `${name}.${key}`, value, labels);
      }
    }
  }

  #addRow(source: Source, sheet: Sheet, row: Json, inherited: Labels): void {
    if (Array.isArray(row) && row.some(isObject)) {
      for (const item of row) this.#addRow(source, sheet, item, inherited);
      return;
    }
    sheet.rows++;
    for (const [name, cell] of inherited) this.#putCell(source, sheet, name, cell, []);
    if (!isObject(row) && !Array.isArray(row)) return this.#putCell(source, sheet, ITEM, row, []);
    const entries = Object.entries(row).map(([key, value]): [string, Json] => [
      Array.isArray(row) ? `[${key}]` : key,
      value,
    ]);
    const hasLists = entries.some(([, value]) => isContainer(value));
    const labels = hasLists ? [...inherited, ...labelsAmong(entries, `${sheet.name}.`)] : [];
    for (const [name, value] of entries) this.#put(source, sheet, name, value, labels);
  }

  #putCell(source: Source, sheet: Sheet, name: string, cell: Cell, labels: Labels): void {
    if (typeof cell === 'string' && (cell.length > MAX_CELL_LENGTH || /[\n{]/.test(cell))) {
      // Looks for tables only in a top-level text. A text in each of a thousand rows is a message.
      const { values, rest } =
        sheet === this.#singleValues ? embeddedIn(cell) : { values: [], rest: cell };
      this.prose.push({ source, text: rest });
      for (const [index, value] of values.entries())
        this.#put(
          source,
          this.#singleValues,
          index > 0 ? `${name} ${index + 1}` : name,
          value,
          labels,
        );
      return;
    }
    const { fields } = sheet;
    const field = fields.get(name) ?? { name, source, cells: [] };
    const isTaken = field.cells[sheet.rows - 1] !== undefined;
    if (isTaken || (fields.size >= MAX_FIELDS && !fields.has(name))) {
      this.prose.push({ source, text: `${name} ${String(cell)}` });
      return;
    }
    field.cells[sheet.rows - 1] = cell;
    fields.set(name, field);
  }

  #sheet(name: string): Sheet {
    const known = this.#byName.get(name);
    if (known) return known;
    const sheet: Sheet = { name, rows: 0, fields: new Map() };
    this.#byName.set(name, sheet);
    this.all.push(sheet);
    return sheet;
  }
}

/** A row's short texts, including those one level down, such as a Prometheus series' `labels`. */
function labelsAmong(entries: [string, Json][], prefix: string): Labels {
  return entries
    .flatMap((entry) => (isObject(entry[1]) ? Object.entries(entry[1]) : [entry]))
    .flatMap(([key, value]): Labels =>
      typeof value === 'string' && value.length <= MAX_CELL_LENGTH ? [[prefix + key, value]] : [],
    );
}

/** Whether an object is a single named row, such as `{ name: "Desk", sales: 120 }`. */
function isNamedRecord(object: JsonObject): boolean {
  const values = Object.values(object);
  return (
    Object.entries(object).some(
      ([key, value]) => /name$/i.test(key) && typeof value === 'string',
    ) && !values.some(isContainer)
  );
}

/** Whether the keys name rows and not measures: `{ north: {…}, south: {…} }`, `{ Seoul: 120 }`. */
function areRows(shape: string, alike: string[], all: string[]): boolean {
  if (
    shape === 'other' ||
    shape.startsWith('list') ||
    alike.length < 2 ||
    (shape === 'number' && alike.length < all.length)
  )
    return false;
  return !alike
    .slice(0, 20)
    .map(meaningOf)
    .some(
      ({ age, unit, isChange, isKey, summary }) =>
        age > 0 || (shape === 'number' && (unit ?? summary ?? (isChange || isKey))),
    );
}

/** Turns the rows of `{ columns: ["team", "open"], rows: [["Core", 41]] }` into objects. */
function withHeaders(object: JsonObject): JsonObject {
  const lists = Object.entries(object).filter((entry): entry is [string, Json[]] =>
    Array.isArray(entry[1]),
  );
  const [key, rows = []] =
    lists.find(([, list]) => list.length > 0 && list.every(Array.isArray)) ?? [];
  const width = Array.isArray(rows[0]) ? rows[0].length : 0;
  const [header, names] =
    lists.find(
      (entry): entry is [string, string[]] =>
        entry[1].length === width && entry[1].every((it) => typeof it === 'string'),
    ) ?? [];
  if (!key || !header || !names) return object;
  const rowOf = (row: Json): JsonObject =>
    orderedObject(names.map((name, at) => [name, Array.isArray(row) ? (row[at] ?? null) : null]));
  return { ...object, [header]: null, [key]: rows.map(rowOf) };
}

/** Turns `{ labels: ["Mon", "Tue"], values: [12, 30] }` into rows. */
function zip(keys: string[], object: JsonObject): JsonObject[] {
  const rows: JsonObject[] = [];
  for (const key of keys) {
    const cells = object[key];
    for (const [at, cell] of Array.isArray(cells) ? cells.entries() : [])
      rows[at] = { ...rows[at], [key]: cell };
  }
  return rows;
}

/**
 * A key that is equal for values that look alike. Two lists of objects do if they start with the
 * same name or date, as the points of two series do.
 */
function shapeOf(value: Json | undefined): string {
  if (Array.isArray(value) && isObject(value[0]))
    return `[${shapeOf(value[0])} ${Object.values(value[0]).find((it) => typeof it === 'string')}]`;
  if (Array.isArray(value) && value.length > 1 && !Array.isArray(value[0]))
    return `list of ${value.length}`;
  if (isObject(value)) return `{${Object.keys(value).sort().join()}}`;
  return isNumber(value) ? 'number' : 'other';
}

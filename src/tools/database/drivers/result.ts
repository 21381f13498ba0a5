import { SkillrailError } from '../../../core/errors.js';
import { isContainer, orderedObject, type Json, type JsonObject } from '../../../core/json.js';
import { parseJson, stringifyJson } from '../../../core/json-text.js';
import { raiseLimit } from '../../../core/limits.js';
import { LongNumber, toNumber } from '../../../core/numbers.js';
import { count } from '../../../core/wording.js';
import type { Result, ResultLimits } from './driver.js';

/** Collects rows as they arrive, and throws at the first row that exceeds a limit. */
export class ResultBuilder {
  readonly #rows: JsonObject[] = [];
  #columns: string[] = [];
  #bytes = 0;
  #truncated = false;

  constructor(private readonly limits: ResultLimits) {}

  /** True once a row beyond `max_rows` has arrived. */
  get isTruncated(): boolean {
    return this.#truncated;
  }

  /** True once the result holds `max_rows` rows. */
  get isFull(): boolean {
    return this.#rows.length === this.limits.max_rows;
  }

  setColumns(names: string[]): void {
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated !== undefined) {
      throw new SkillrailError('failed', `The result has two columns named "${repeated}".`, {
        fix: 'Give each its own name with AS.',
      });
    }
    this.#columns = names;
  }

  add(values: Json[]): void {
    const { result_rows, result_bytes } = this.limits;
    this.#truncated = this.isFull;
    if (this.#truncated) return;
    if (this.#rows.length >= result_rows) throw tooLarge('result_rows', this.limits);
    const row = orderedObject(this.#columns.map((name, at) => [name, values[at] ?? null]));
    this.#bytes += Buffer.byteLength(JSON.stringify(row));
    if (this.#bytes > result_bytes) throw tooLarge('result_bytes', this.limits);
    this.#rows.push(row);
  }

  finish(): Result {
    return { columns: this.#columns, rows: this.#rows, truncated: this.#truncated };
  }
}

export function tooLarge(
  setting: 'result_rows' | 'result_bytes',
  limits: ResultLimits,
): SkillrailError {
  const most = count(limits[setting], setting === 'result_rows' ? 'row' : 'byte');
  return new SkillrailError('limit_exceeded', `The query returned more than ${most}.`, {
    fix: raiseLimit(setting),
  });
}

/** Converts a number without losing digits. Integers past 2^53, NaN and infinity become text. */
export function toExact(value: string | bigint): Json {
  const text = String(value);
  if (!/\d/.test(text)) return text;
  const number = toNumber(text);
  return number instanceof LongNumber && number.isInteger ? text : number;
}

export function toJson(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    // SQLite does not check what goes into a JSON column, and MariaDB can be told not to.
    return text;
  }
}

export function toFloat(value: string | number): number | string {
  return Number.isFinite(Number(value)) ? Number(value) : String(value);
}

/** Lists and objects are stored as JSON, and a long number is sent as its digits. */
export function toScalar(value: Json): string | number | boolean | null {
  return isContainer(value) || value instanceof LongNumber ? stringifyJson(value) : value;
}

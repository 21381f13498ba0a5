import type { Figure } from './figure.js';
import { isObject, type Json } from './json.js';

/** A model's answer and its figures. */
export interface TracedAnswer {
  answer: Json;
  figures: Figure[];
  /** The tracer failed, so no figure was checked. */
  failed?: true;
}

/** What the journal keeps of a traced answer. */
export interface Trace extends TracedAnswer {
  /** The reads behind each source that a figure cites. */
  queries: { source: string; query: Query }[];
  /**
   * The steps that the answer's text can flow into, including its own, and their outputs' names.
   */
  reaches: string[];
}

/** A read that data came from. */
export interface Query {
  step: string;
  tool: string;
  /**
   * The query with its values. Absent if they come from another read, or differ between loop items.
   */
  text?: string;
  /** The query as the skill has it. Absent for an agent's call. */
  written?: string;
}

export interface TraceCounts {
  traced: number;
  untraced: number;
  failed?: true;
}

/** The string or number in an answer that contains a figure. */
export function valueContaining(answer: Json, { path }: Figure): Json {
  return path.reduce<Json>((holder, key) => {
    if (Array.isArray(holder)) return holder[Number(key)] ?? null;
    return isObject(holder) ? (holder[key] ?? null) : null;
  }, answer);
}

export function countsOf({ figures, failed }: TracedAnswer): TraceCounts {
  const traced = figures.filter(({ verdict }) => verdict === 'traced').length;
  return { traced, untraced: figures.length - traced, failed };
}

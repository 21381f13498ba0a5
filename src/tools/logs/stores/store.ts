import type { LogSettings, Workload } from '../../../catalog/index.js';
import type { UnderlyingCall } from '../../../core/tool.js';
import type { HttpClient, Period } from '../../http/index.js';
import type { Fields } from './fields.js';

export interface Search extends Period {
  workload: Workload;
  settings: LogSettings;
  /** The index pattern or the selector, if it is written for this one service. */
  ownLocation: string | undefined;
}

/** A line's values by field name. Missing fields are omitted. */
export type Values = Partial<Record<string, string>>;

/** A count of the lines in one index or selector with the same service, environment and level. */
export interface Tally {
  location: string;
  /** The location's owner, judged by its name: this service, a similarly named one, or shared. */
  owner: 'own' | 'sibling' | 'shared';
  /** The part of the location's name that may identify the environment. */
  hint: string;
  values: Values;
  count: number;
}

export interface Line {
  time: number;
  location: string;
  values: Values;
  /** The raw line, if it is plain text. */
  text?: string;
}

/** Counts of the lines in the period that may belong to the service. */
export interface LogCounts {
  /** The index pattern or the selector. */
  searched: string;
  fields: Fields;
  tallies: Tally[];
  /** Why part of the data was not searched. */
  incomplete: string | null;
  /** Reads the tallies' lines, possibly with others. Beyond `maxLines`, `pick` chooses the sampling. */
  read(tallies: Tally[], maxLines: number, pick: 'fair' | 'any'): Promise<LineBatch>;
}

export interface LineBatch {
  lines: Line[];
  bytes: number;
}

export interface LogStore {
  /** The key under `logs` that says where to look. */
  setting: 'index' | 'selector';
  /** The searches that the store may make, as tool calls for policies to judge. */
  calls(workload: Workload, settings: LogSettings): UnderlyingCall[];
  aggregate(search: Search, http: HttpClient): Promise<LogCounts>;
}

export function sumOf(tallies: Tally[]): number {
  return tallies.reduce((sum, tally) => sum + tally.count, 0);
}

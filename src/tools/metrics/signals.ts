import type { Workload } from '../../catalog/index.js';
import type { Point } from '../http/series.js';

export type Unit = 'share' | 'seconds' | 'requests' | 'cores' | 'bytes' | 'of_limit' | 'plain';

/** The signals that have default queries, each with the unit that a service's own query must give. */
export const SIGNALS = {
  error_rate: { title: 'Error rate', unit: 'share' },
  latency: { title: 'Latency', unit: 'seconds' },
  traffic: { title: 'Traffic', unit: 'requests' },
  cpu: { title: 'CPU', unit: 'of_limit' },
  memory: { title: 'Memory', unit: 'of_limit' },
} satisfies Record<string, { title: string; unit: Unit }>;

export type SignalName = keyof typeof SIGNALS;

export function isSignal(name: string): name is SignalName {
  return Object.hasOwn(SIGNALS, name);
}

export interface Target extends Workload {
  cluster?: string;
}

interface Series {
  /** Distinguishes this series from the query's others. */
  label: string;
  points: Point[];
}

export interface QueryResult {
  query: string;
  unit: Unit;
  /** Overrides the signal's title, as in "Latency (p95)". */
  title?: string;
  series: Series[];
}

/** One metrics service, for one target and period. */
export interface MetricsSource {
  /** Lazily runs the default queries for a signal, in order of preference. */
  defaults(signal: SignalName): AsyncIterable<QueryResult>;
  /** Runs a query from `services` in the config. */
  own(setting: string, unit: Unit): Promise<QueryResult>;
}

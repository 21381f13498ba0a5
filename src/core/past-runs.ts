import type { RunId } from './run.js';

/** An earlier run's reply, as text. */
export interface PastRun {
  id: RunId;
  skill: string;
  /** The title of the run's alert, or else the skill's description. */
  title: string;
  text: string;
  requestedAt: number;
  labels: ('sample' | 'fallback')[];
}

export interface PastRuns {
  /** Newest first. */
  runs: PastRun[];
  /** Some runs, or the ends of some replies, were not read. */
  partial: boolean;
  /** How many more runs there would be if retention had not deleted their replies. */
  dropped?: number;
}

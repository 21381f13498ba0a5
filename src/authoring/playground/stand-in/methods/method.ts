import type { Args } from '../args.js';
import type { Rate } from '../rate-limits.js';
import type { StandInState } from '../state.js';

export interface Method {
  /** The bot token by default. */
  token?: 'app' | 'config';
  /** Scopes that depend on the arguments are checked in `run`. */
  scope?: string;
  rate?: Rate;
  /** Returns the reply's fields, or throws a `Refusal`. */
  run(args: Args, state: StandInState): object;
}

export type Methods = Record<string, Method>;

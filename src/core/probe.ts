import { listOf } from './wording.js';

/** What one check of `doctor` found. */
export interface Diagnosis {
  /** `skipped` means that the check could not be tried, which must never show as `ok`. */
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  message: string;
  fix?: string;
}

/** A check that changes nothing and costs nothing. If `run` throws, the check fails. */
export interface Probe {
  /** The checked thing, as the config or Slack names it: `databases.shop`, `#alerts`. */
  subject: string;
  run(signal: AbortSignal): Promise<Diagnosis | Diagnosis[]>;
}

export function ok(message: string): Diagnosis {
  return { status: 'ok', message };
}

export function warning(message: string, fix?: string): Diagnosis {
  return { status: 'warning', message, fix };
}

export function failed(message: string, fix?: string): Diagnosis {
  return { status: 'failed', message, fix };
}

export function skipped(message: string, fix?: string): Diagnosis {
  return { status: 'skipped', message, fix };
}

/** A probe with a fixed result. */
export function known(subject: string, diagnosis: Diagnosis): Probe {
  return { subject, run: async () => diagnosis };
}

/** The diagnosis for a part of the config whose variables are unset. */
export function notContacted(missing: string[]): Diagnosis {
  return skipped(
    'It is not configured, so it was not contacted.',
    `Set ${listOf(missing)} in the environment or in .env.`,
  );
}

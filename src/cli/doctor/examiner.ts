import { deadline, orAbort } from '../../core/deadline.js';
import { formatDuration } from '../../core/duration.js';
import { toDisplayError, messageOf, SkillrailError } from '../../core/errors.js';
import type { Clock } from '../../core/ports.js';
import { failed, skipped, type Diagnosis, type Probe } from '../../core/probe.js';
import { Secrets } from '../../core/secrets/index.js';
import { shorten, singleLine } from '../../core/text.js';

export type Check =
  | 'config'
  | 'slack_tokens'
  | 'scopes'
  | 'channels'
  | 'manifest'
  | 'roles'
  | 'databases'
  | 'models'
  | 'connectors'
  | 'services';

export interface Result extends Diagnosis {
  check: Check;
  subject: string;
}

const LONGEST_MESSAGE = 1000;
const CHECK_IT = 'Check its settings in the config, and any file that they name.';

/** Runs probes side by side, each within the time limit. Nothing leaves it with a secret in it. */
export class Examiner {
  readonly #secrets: Secrets;

  constructor(
    secrets: string[],
    private readonly limit: TimeLimit,
  ) {
    this.#secrets = new Secrets(secrets);
  }

  async run(check: Check, probes: Probe[]): Promise<Result[]> {
    const results = probes.map(async (probe) => {
      const found = await within(this.limit, (signal) => probe.run(signal)).catch(diagnosisOf);
      return [found].flat().map(({ status, message, fix }) => ({
        check,
        subject: this.#clean(probe.subject),
        status,
        message: this.#clean(message),
        ...(fix && { fix: this.#clean(fix) }),
      }));
    });
    return (await Promise.all(results)).flat();
  }

  /** Redacted before it is cut, so that no part of a secret is left. */
  #clean(text: string): string {
    return shorten(singleLine(this.#secrets.redactText(text)), LONGEST_MESSAGE);
  }
}

export interface TimeLimit {
  clock: Clock;
  timeoutMs: number;
}

export async function within<T>(
  { clock, timeoutMs }: TimeLimit,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limit = deadline(
    clock,
    timeoutMs,
    () =>
      new SkillrailError('timeout', `There was no answer within ${formatDuration(timeoutMs)}.`, {
        fix: 'Check that it is up, and that no firewall is in the way. --timeout allows longer.',
      }),
  );
  return orAbort(limit.signal, work).finally(() => limit.clear());
}

/** A rate limit says nothing of what was asked about. */
export function diagnosisOf(caught: unknown): Diagnosis {
  const error = toDisplayError(caught);
  if (!(error instanceof SkillrailError)) return failed(messageOf(error), CHECK_IT);
  return (error.retryAfterMs === undefined ? failed : skipped)(
    error.message,
    error.fix ?? CHECK_IT,
  );
}

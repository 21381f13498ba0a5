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

const MAX_MESSAGE_LENGTH = 1000;
const CHECK_IT = 'Check its settings in the config, and any file that they name.';

/** Runs probes concurrently, each within the time limit, and redacts their results. */
export class ProbeRunner {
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

  /** Redacts before truncating, since a cut secret would not be recognised. */
  #clean(text: string): string {
    return shorten(singleLine(this.#secrets.redactText(text)), MAX_MESSAGE_LENGTH);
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

/** A rate-limited probe is skipped, not failed: it learnt nothing. */
export function diagnosisOf(caught: unknown): Diagnosis {
  const error = toDisplayError(caught);
  if (!(error instanceof SkillrailError)) return failed(messageOf(error), CHECK_IT);
  return (error.retryAfterMs === undefined ? failed : skipped)(
    error.message,
    error.fix ?? CHECK_IT,
  );
}

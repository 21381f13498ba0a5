import { pino } from 'pino';
import { SkillrailError } from '../core/errors.js';
import type { Log } from '../core/ports.js';
import { Secrets } from '../core/secrets/index.js';
import { listOf } from '../core/wording.js';

const LEVELS = ['debug', 'info', 'warn', 'error'];
const MAX_UNREAD_BYTES = 1024 * 1024;

/** Logs redacted JSON lines to stderr. Lines that fail or back up are dropped and counted. */
export function createLogger(secrets: () => string[], level: string): Log {
  if (!LEVELS.includes(level.toLowerCase())) {
    throw new SkillrailError('invalid_input', `"${level}" is not a log level.`, {
      fix: `Set LOG_LEVEL to ${listOf(LEVELS, 'or')}.`,
    });
  }
  let lost = 0;
  const reportLoss = (): void => {
    const lines = lost;
    if (lines === 0) return;
    lost = 0;
    // Bypasses `write`, so that the count survives if this report is lost too.
    const report = { level: 50, time: Date.now(), lines, msg: 'Log lines were lost' };
    // The leading newline ends a previous line that a full disk may have cut short.
    process.stderr.write(`\n${JSON.stringify(report)}\n`, (error) => error && (lost += lines));
  };
  const write = (line: string): void => {
    if (process.stderr.writableLength > MAX_UNREAD_BYTES) lost++;
    else
      process.stderr.write(new Secrets(secrets()).redactText(line), (error) =>
        error ? lost++ : reportLoss(),
      );
  };
  return pino({ level: level.toLowerCase(), base: undefined }, { write });
}

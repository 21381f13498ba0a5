import { pino } from 'pino';
import type { Config } from '../catalog/index.js';
import type { Log } from '../core/ports.js';
import { Secrets } from '../core/secrets.js';

/** JSON lines on standard error, with secrets taken out of each finished line. */
export function createLogger(config: Config, level: string): Log {
  const secrets = new Secrets(config.secrets);
  return pino(
    { level, base: undefined },
    { write: (line) => process.stderr.write(secrets.redactText(line)) },
  );
}

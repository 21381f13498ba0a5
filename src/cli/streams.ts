import { exitCode } from '../terminal/exit-codes.js';
import { say } from '../terminal/output.js';

/** How long a stopped bot waits for its output to be read. */
const FLUSH_TIMEOUT_MS = 3000;

/** Keeps a full disk or a closed pipe from stopping a run. Lost output still fails the command. */
export function surviveOutputErrors(): void {
  let isResultLost = false;
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    // EPIPE means that the reader, such as `head`, has finished.
    if (code === 'EPIPE' || isResultLost) return;
    isResultLost = true;
    say(`Standard output cannot be written (${message}). Free some space, or send it elsewhere.`);
  });
  process.on('exit', () => {
    if (isResultLost) process.exitCode ||= exitCode.failed;
  });
}

/** Unread output would otherwise keep the process alive forever. */
export function exitDespiteUnreadOutput(): void {
  setTimeout(() => {
    if (process.stderr.writableLength + process.stdout.writableLength > 0) process.exit();
  }, FLUSH_TIMEOUT_MS).unref();
}

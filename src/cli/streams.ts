import { exitCode } from '../terminal/exit-codes.js';
import { say } from '../terminal/output.js';

/** How long a bot that has stopped waits for the reader of its output. */
const READER_PATIENCE_MS = 3000;

/** A full disk or a closed pipe is no reason to stop a run halfway. A lost result still fails the command. */
export function surviveOutputErrors(): void {
  let isResultLost = false;
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    // EPIPE is a reader that has seen enough, such as `head`.
    if (code === 'EPIPE' || isResultLost) return;
    isResultLost = true;
    say(`Standard output cannot be written (${message}). Free some space, or send it elsewhere.`);
  });
  process.on('exit', () => {
    if (isResultLost) process.exitCode ||= exitCode.failed;
  });
}

/** Output that nobody reads would otherwise keep the process alive for ever. */
export function exitDespiteUnreadOutput(): void {
  setTimeout(() => {
    if (process.stderr.writableLength + process.stdout.writableLength > 0) process.exit();
  }, READER_PATIENCE_MS).unref();
}

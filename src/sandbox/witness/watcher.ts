// Runs on its own thread, because a process that is stuck or filling its memory notices nothing.
import { parentPort, workerData } from 'node:worker_threads';
import { leave, megabytes, type Watched } from './notes.js';

const TICK_MS = 50;
const LONGEST_STALL_MS = 20_000;
/** More than loading every optional package adds. */
const SWOLLEN_BYTES = 192 * 2 ** 20;

const { parent, room, pulse } = workerData as Watched;
const swollenAt = process.memoryUsage.rss() + SWOLLEN_BYTES;
let [lastPulse, stalledTicks, lastSwollen] = [0, 0, 0];

function end(fault?: string): void {
  if (fault) leave({ fault });
  process.kill(process.pid, 'SIGKILL');
}

setInterval(() => {
  if (process.ppid !== parent) return end();

  // Ticks are counted, not timed: they stop too when the process is frozen or starved.
  const now = Atomics.load(pulse, 0);
  [lastPulse, stalledTicks] = [now, now === lastPulse ? stalledTicks + 1 : 0];
  if (stalledTicks * TICK_MS >= LONGEST_STALL_MS)
    return end(`was blocked for ${LONGEST_STALL_MS / 1000}s`);

  const size = process.memoryUsage.rss();
  const swollen = size > swollenAt ? size : 0;
  // The kernel may kill a whole container, and with it the parent that would have told why.
  if (swollen > room) return end(`ran out of memory at ${megabytes(size)}`);
  if (swollen !== lastSwollen) leave({ swollen: (lastSwollen = swollen) || null });
}, TICK_MS);

// oxlint-disable-next-line unicorn/require-post-message-target-origin
parentPort?.postMessage('watching');

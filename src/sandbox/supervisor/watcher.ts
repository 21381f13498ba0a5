// Kills an isolated child that is orphaned, blocked or out of memory. It runs on its own thread,
// because the main thread could not notice those.
import { parentPort, workerData } from 'node:worker_threads';
import { writeNote, megabytes, type WatcherData } from './notes.js';

const TICK_MS = 50;
const MAX_STALL_MS = 20_000;
/** The growth that counts as a memory fault. Loading every optional package adds less. */
const GROWTH_BYTES = 192 * 2 ** 20;

const { parent, availableBytes, heartbeat } = workerData as WatcherData;
const growthThreshold = process.memoryUsage.rss() + GROWTH_BYTES;
let [lastHeartbeat, stalledTicks, lastGrownTo] = [0, 0, 0];

function end(fault?: string): void {
  if (fault) writeNote({ fault });
  process.kill(process.pid, 'SIGKILL');
}

setInterval(() => {
  if (process.ppid !== parent) return end();

  // Counts ticks and not time, so that a frozen or starved process is not taken for a blocked one.
  const now = Atomics.load(heartbeat, 0);
  [lastHeartbeat, stalledTicks] = [now, now === lastHeartbeat ? stalledTicks + 1 : 0];
  if (stalledTicks * TICK_MS >= MAX_STALL_MS) return end(`was blocked for ${MAX_STALL_MS / 1000}s`);

  const size = process.memoryUsage.rss();
  const grownTo = size > growthThreshold ? size : 0;
  // Dies first, since the kernel may kill the whole container, including the parent that reports
  // why.
  if (grownTo > availableBytes) return end(`ran out of memory at ${megabytes(size)}`);
  if (grownTo !== lastGrownTo) writeNote({ grownTo: (lastGrownTo = grownTo) || null });
}, TICK_MS);

// oxlint-disable-next-line unicorn/require-post-message-target-origin
parentPort?.postMessage('watching');

// Kills a pool child that is orphaned or over its memory limit. It runs on its own thread, because
// the main thread may be stuck in a loop or a query.
import { workerData } from 'node:worker_threads';
import { OVER_MEMORY, type WatchdogData } from './protocol.js';

const { parent, memoryLimit } = workerData as WatchdogData;

setInterval(() => {
  if (process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
  const most = Atomics.load(memoryLimit, 0);
  if (most > 0 && process.memoryUsage.rss() > most) process.kill(process.pid, OVER_MEMORY);
}, 100);

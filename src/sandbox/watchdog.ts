// Runs on its own thread, because a child stuck in a loop or a query cannot notice anything.
import { workerData } from 'node:worker_threads';

const parent = workerData as number;

setInterval(() => {
  if (process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
}, 200);

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors.js';
import { writeNote, type WatcherData } from './notes.js';

const HEARTBEAT_MS = 500;

/** Call in the child of a `SupervisedProcess`, to make it report why it dies, and die with its parent. */
export async function watchThisProcess(): Promise<void> {
  const [parent = 0, availableBytes = 0] = process.argv.slice(2).map(Number);
  const heartbeat = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  setInterval(() => Atomics.add(heartbeat, 0, 1), HEARTBEAT_MS).unref();
  process.on('uncaughtExceptionMonitor', (error) =>
    writeNote({ fault: `threw an error that nothing caught (${messageOf(error)})` }),
  );

  // A signal does not name its sender, so the process notes when it kills itself.
  const kill = process.kill.bind(process);
  process.kill = (pid, signal) => {
    if (pid === process.pid && (signal === 'SIGKILL' || signal === 9))
      writeNote({ fault: 'killed itself' });
    return kill(pid, signal);
  };

  const workerData: WatcherData = { parent, availableBytes, heartbeat };
  const watcher = new Worker(new URL('./watcher.js', import.meta.url), { workerData });
  await once(watcher, 'message');
  watcher.unref();
}

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors.js';
import { leave, type Watched } from './notes.js';

const PULSE_MS = 500;

/** For the child of a `Witness`: from now on, it says why it ends, and it ends with its parent. */
export async function watchThisProcess(): Promise<void> {
  const [parent = 0, room = 0] = process.argv.slice(2).map(Number);
  const pulse = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  setInterval(() => Atomics.add(pulse, 0, 1), PULSE_MS).unref();
  process.on('uncaughtExceptionMonitor', (error) =>
    leave({ fault: `threw an error that nothing caught (${messageOf(error)})` }),
  );

  // A signal does not say who sent it, so one that the process sends itself is noted here.
  const kill = process.kill.bind(process);
  process.kill = (pid, signal) => {
    if (pid === process.pid && (signal === 'SIGKILL' || signal === 9))
      leave({ fault: 'killed itself' });
    return kill(pid, signal);
  };

  const workerData: Watched = { parent, room, pulse };
  const watcher = new Worker(new URL('./watcher.js', import.meta.url), { workerData });
  await once(watcher, 'message');
  watcher.unref();
}

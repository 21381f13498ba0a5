import { Worker } from 'node:worker_threads';
import { toFailure, type Response, type WatchdogData } from './protocol.js';
import { fromWire, toWire } from './wire.js';

/**
 * Makes this process a `ChildPool` child. It dies with its parent, or when one request grows its
 * memory by more than `maxBytesFor` allows.
 */
export function serve<Request, Reply>(
  handle: (request: Request) => Reply | Promise<Reply>,
  maxBytesFor?: (request: Request) => number,
): void {
  const memoryLimit = new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT));
  const workerData: WatchdogData = { parent: Number(process.argv[2]), memoryLimit };
  new Worker(new URL('./watchdog.js', import.meta.url), { workerData }).unref();

  // Ctrl-C and service managers signal the whole group; the parent decides what may still finish.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

  const send = (response: Response<Reply>): void => void process.send?.(toWire(response));
  const answer = async (request: Request): Promise<void> => {
    if (maxBytesFor)
      Atomics.store(memoryLimit, 0, BigInt(process.memoryUsage.rss() + maxBytesFor(request)));
    try {
      send({ reply: await handle(request) });
    } catch (error) {
      send({ failure: toFailure(error) });
    }
    Atomics.store(memoryLimit, 0, 0n);
  };
  process.on(
    'message',
    (sent: object) => void answer(fromWire<{ request: Request }>(sent).request),
  );
}

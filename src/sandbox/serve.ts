import { Worker } from 'node:worker_threads';
import { toFailure, type Response } from './protocol.js';

/** Makes this process a `ChildPool` child. It ends when its parent does. */
export function serve<Request, Reply>(handle: (request: Request) => Reply | Promise<Reply>): void {
  new Worker(new URL('./watchdog.js', import.meta.url), {
    workerData: Number(process.argv[2]),
  }).unref();

  // Ctrl-C and service managers signal the whole group; the parent decides what may still finish.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

  const send = (response: Response<Reply>): void => void process.send?.(response);
  const answer = async (request: Request): Promise<void> => {
    try {
      send({ reply: await handle(request) });
    } catch (error) {
      send({ failure: toFailure(error) });
    }
  };
  process.on('message', ({ request }: { request: Request }) => void answer(request));
}

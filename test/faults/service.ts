import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onCleanup } from '../support/project.js';
import { LINES } from './orders.js';

export interface Received {
  kind: 'read' | 'model' | 'write';
  /** Such as `order-7/ship/b`. */
  ref: string;
  idempotencyKey?: string;
  /** The first part of the path, which each process has to itself. */
  sender: string;
  /** It was turned away, and so had no effect. */
  refused?: boolean;
}

/** `refuse` is a 429 with `Retry-After`, and `overload` a 503, or from the model a 529. */
type Verdict = 'refuse' | 'overload' | void;

/** Sees each request before it is answered, and the answer waits for it. */
type Meddler = (request: Received) => Promise<Verdict> | Verdict;

const KINDS = { read: 'read', write: 'write', v1: 'model' };

/** A shop and a model on loopback. It keeps every request, and drops no repeat. */
export async function startService() {
  const received: Received[] = [];
  const meddlers = new Set<Meddler>();

  async function answer(request, response) {
    const body = await json(request);
    const [, sender, area] = request.url.split('/');
    const kind = KINDS[area];
    const ref = body.ref ?? /order-\S+/.exec(body.messages.at(-1).content)[0];
    const entry: Received = {
      kind,
      ref,
      sender,
      idempotencyKey: request.headers['idempotency-key'],
    };
    received.push(entry);
    const verdicts = await Promise.all([...meddlers].map(async (meddle) => meddle(entry)));
    entry.refused = verdicts.includes('refuse') || verdicts.includes('overload');
    const completion = {
      choices: [{ finish_reason: 'stop', message: { role: 'assistant', content: 'A line.' } }],
      usage: { prompt_tokens: 1, completion_tokens: body.max_tokens },
    };
    response.setHeader('content-type', 'application/json');
    if (verdicts.includes('overload')) response.writeHead(kind === 'model' ? 529 : 503).end('{}');
    else if (entry.refused) response.writeHead(429, { 'retry-after': 1 }).end('{}');
    else response.end(JSON.stringify(kind === 'model' ? completion : { lines: LINES }));
  }

  // A sender that is killed may leave half a request.
  const server = createServer((request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => server.close().closeAllConnections());

  function meddle(meddler: Meddler) {
    meddlers.add(meddler);
    return () => void meddlers.delete(meddler);
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received,
    /** The requests of one kind that took effect. */
    accepted: (kind: Received['kind']) => received.filter((it) => it.kind === kind && !it.refused),
    /** Returns the function that ends it. */
    meddle,
    /** Resolves when the next such request is in, to the function that lets its answer go. */
    holdNext: (isWanted: (request: Received) => boolean) =>
      new Promise<() => void>((arrived) => {
        const stop = meddle((request) => {
          if (!isWanted(request)) return undefined;
          stop();
          return new Promise<void>((release) => arrived(release));
        });
      }),
  };
}

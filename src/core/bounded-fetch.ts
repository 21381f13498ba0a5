import { SkillrailError } from './errors.js';
import { raiseLimit, type Limits } from './limits.js';
import type { Fetch } from './ports.js';
import { count } from './wording.js';

const ENVELOPE_BYTES = 1024 * 1024;

export function answerTooLarge(
  sender: string,
  { result_bytes: most }: Limits,
  uncertain: boolean,
): SkillrailError {
  const message = `The answer of ${sender} is over the limit of ${count(most, 'byte')}.`;
  return new SkillrailError('failed', message, { fix: raiseLimit('result_bytes'), uncertain });
}

/**
 * A `fetch` for SDKs that buffer a whole body: the body fails once it is too large for any valid
 * result. The bound is loose, to allow for escapes and an envelope; the gateway checks the exact
 * size.
 */
export function boundedFetch(fetch: Fetch, limits: Limits, refusal: () => Error): Fetch {
  return async (target, init) => {
    const response = await fetch(target, init);
    if (!response.body) return response;
    let room = 2 * limits.result_bytes + ENVELOPE_BYTES;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        room -= chunk.length;
        if (room < 0) throw refusal();
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(meter), response);
  };
}

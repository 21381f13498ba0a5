import type { IncomingMessage } from 'node:http';
import { messageOf, SkillrailError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import { parseJson } from '../core/json-text.js';
import { raiseLimit, type Limits } from '../core/limits.js';
import { count } from '../core/wording.js';
import { HttpError } from './endpoint.js';

export async function readJson(request: IncomingMessage, limits: Limits): Promise<Json> {
  const body = await readBody(request, limits.input_bytes);
  try {
    return parseJson(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch (cause) {
    throw new SkillrailError('invalid_input', `The body is not JSON: ${messageOf(cause)}.`, {
      fix: 'Send one JSON object, in UTF-8.',
      cause,
    });
  }
}

/** Discards an oversized body instead of closing the socket, so the sender can read the refusal. */
function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void => {
      const cause = `The body is larger than ${count(maxBytes, 'byte')}.`;
      reject(new HttpError(413, { code: 'limit_exceeded', cause, fix: raiseLimit('input_bytes') }));
    };
    if (Number(request.headers['content-length']) > maxBytes) return refuse();

    const chunks: Buffer[] = [];
    let bytes = 0;
    const keep = (chunk: Buffer): void => {
      bytes += chunk.length;
      if (bytes <= maxBytes) return void chunks.push(chunk);
      request.off('data', keep);
      refuse();
    };
    request
      .on('data', keep)
      .on('end', () => resolve(Buffer.concat(chunks)))
      .on('error', () => reject(new SkillrailError('invalid_input', 'The body was cut short.')));
  });
}

// The SDK rounds long numbers and reorders keys when it parses a response. So the raw text is
// passed through it in `_meta`, and the data is parsed from that.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type Json } from '../../core/json.js';
import { parseJson } from '../../core/json-text.js';

const TEXT = 'skillrail/text';

export function attachText(message: unknown, text: string): void {
  if (isObject(message) && isObject(message.result) && message.result.structuredContent)
    Object.assign(message.result, { _meta: { [TEXT]: text } });
}

export function structuredContentOf({ _meta: meta, structuredContent }: CallToolResult): Json {
  const text = meta?.[TEXT];
  const message = typeof text === 'string' ? parseJson(text) : null;
  const result = isObject(message) && isObject(message.result) ? message.result : undefined;
  return result?.structuredContent ?? (structuredContent as Json | undefined) ?? null;
}

/** Applies `attachText` to each message of a JSON or server-sent-events response. */
export function withTexts(response: Response): Response {
  if (!response.ok || !response.body) return response;
  const isStream = /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
  const body = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(isStream ? eachEvent() : wholeBody())
    .pipeThrough(new TextEncoderStream());
  return new Response(body, response);
}

function wholeBody(): TransformStream<string, string> {
  let text = '';
  return new TransformStream({
    transform: (chunk) => void (text += chunk),
    flush: (output) => output.enqueue(withText(text)),
  });
}

/** Buffers an event's `data:` lines until the blank line that ends it. */
function eachEvent(): TransformStream<string, string> {
  let [unfinished, endedInReturn] = ['', false];
  const data: string[] = [];
  return new TransformStream({
    transform(chunk, output) {
      const [first = '', ...others] = chunk
        .replace(/^\n/, endedInReturn ? '' : '\n')
        .split(/\r\n?|\n/);
      endedInReturn = chunk.endsWith('\r');
      const lines = [unfinished + first, ...others];
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        if (line.startsWith('data:')) data.push(line.slice('data:'.length));
        else if (line || data.length === 0) output.enqueue(`${line}\n`);
        else output.enqueue(`data:${withText(data.splice(0).join(' '))}\n\n`);
      }
    },
  });
}

function withText(text: string): string {
  try {
    const message: unknown = JSON.parse(text);
    attachText(message, text);
    return JSON.stringify(message);
  } catch {
    // Pass invalid JSON through, for the SDK to report.
    return text;
  }
}

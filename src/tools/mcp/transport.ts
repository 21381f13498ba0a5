import type { ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Endpoint, Program } from '../../catalog/index.js';
import { stringifyJson } from '../../core/json-text.js';
import { amendMessages } from '../../core/mcp-stdio.js';
import type { Fetch } from '../../core/ports.js';
import { retryAfterMs } from '../../core/retry-after.js';
import { attachText, withTexts } from './exact-results.js';

/** A 429 or a 5xx. Like the SDK's errors, it has the status as its `code`. */
export class TransientHttpError extends Error {
  constructor(
    readonly code: number,
    readonly retryAfterMs: number | undefined,
  ) {
    super(`it answered ${code}`);
  }
}

export async function stdioTransport(
  { command, args, env, cwd }: Program,
  maxBytes: number,
  onStderr: (line: string) => void,
): Promise<Transport> {
  const { StdioClientTransport, DEFAULT_INHERITED_ENV_VARS } =
    await import('@modelcontextprotocol/sdk/client/stdio.js');
  // The SDK passes some of our environment variables to the child unless each is overridden.
  const withheld = DEFAULT_INHERITED_ENV_VARS.filter((name) => name !== 'PATH');
  const blanks = Object.fromEntries(withheld.map((name) => [name, undefined]));
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    env: { ...blanks, ...env } as Record<string, string>,
    stderr: 'pipe',
    maxBufferSize: maxBytes,
  });
  amendMessages(transport, attachText);
  // The SDK's `send` would serialise a long number as a string.
  transport.send = async (message) => {
    const { _process: server } = transport as unknown as { _process?: ChildProcess };
    if (!server?.stdin) throw new Error('Not connected');
    server.stdin.write(`${stringifyJson(message)}\n`);
  };
  // Read stderr by chunk, because a line reader would buffer an endless line.
  (transport.stderr as Readable)
    .setEncoding('utf8')
    .on('data', (text: string) => text.split('\n').forEach(onStderr));
  return transport;
}

export async function httpTransport(
  { url, headers, credentials }: Endpoint,
  fetch: Fetch,
): Promise<Transport> {
  const { StreamableHTTPClientTransport } =
    await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
  /** Maps each body that the SDK serialises to one that keeps long numbers as numbers. */
  const exactBodies = new Map<unknown, string>();
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { ...headers, ...credentials } },
    async fetch(target, init) {
      // Server notifications are not used, so their stream is never opened.
      const isNotificationStream =
        init?.method === 'GET' && !new Headers(init.headers).has('last-event-id');
      if (isNotificationStream) return new Response(null, { status: 405 });
      const body = exactBodies.get(init?.body) ?? init?.body;
      const response = await fetch(target, { ...init, body, redirect: 'manual' });
      const { status, headers: responseHeaders } = response;
      if (status !== 429 && status < 500) return withTexts(response);
      // The SDK's own error would leave out `Retry-After`.
      await response.body?.cancel();
      throw new TransientHttpError(status, retryAfterMs(responseHeaders, Date.now()));
    },
  });
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    const written = JSON.stringify(message);
    exactBodies.set(written, stringifyJson(message));
    return send(message, options).finally(() => exactBodies.delete(written));
  };
  return transport;
}

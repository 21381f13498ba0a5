import type { IncomingMessage } from 'node:http';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { Config } from '../catalog/index.js';
import type { Json } from '../core/json.js';
import { parseJson } from '../core/json-text.js';
import { readJson } from '../http/body.js';
import { jwtAuthenticator } from '../http/credentials.js';
import { endpoint, type Reply } from '../http/endpoint.js';
import type { Route } from '../http/server.js';
import type { ServerParts } from './server.js';

const PROTOCOL_HEADERS = ['accept', 'content-type', 'mcp-protocol-version'];

/** Calls act as the token's subject. Acting as `run_as` would give any token that name's roles. */
export function mcpRoutes({ http, mcpServer, limits }: Config, parts: ServerParts): Route[] {
  if (!mcpServer || !http?.jwt) return [];
  const authenticate = jwtAuthenticator(http.jwt, parts.clock);
  const serve = endpoint('POST', parts.log, async (request) => {
    const { id } = await authenticate(request);
    const message = await readJson(request, limits);
    const { createMcpServer } = await import('./server.js');
    return handleOnce(
      createMcpServer(parts, () => id),
      request,
      message,
    );
  });
  return [['/mcp', serve]];
}

/** Each request has its own session, so a reload or a restart loses none. */
async function handleOnce(mcp: McpServer, request: IncomingMessage, body: Json): Promise<Reply> {
  const { WebStandardStreamableHTTPServerTransport } =
    await import('@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js');
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  const headers = PROTOCOL_HEADERS.flatMap((name) =>
    (request.headersDistinct[name] ?? []).map((value): [string, string] => [name, value]),
  );
  const close = (): void => void mcp.close();
  request.socket.once('close', close);
  try {
    await mcp.connect(transport);
    const posted = new Request('http://localhost/mcp', { method: 'POST', headers });
    const response = await transport.handleRequest(posted, { parsedBody: body });
    const { status } = response;
    return response.body
      ? { status, body: parseJson(await response.text()) as object }
      : { status };
  } finally {
    request.socket.off('close', close);
    close();
  }
}

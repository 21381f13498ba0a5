import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { messageOf, SkillrailError } from '../../../../core/errors.js';
import { isSameSecret } from '../../../../core/hash.js';
import type { StandInState } from '../state.js';
import { isLocal, sendJson } from './http.js';
import { act, sendAsset, sendFile, streamSnapshots } from './page-routes.js';
import type { WebApi } from './web-api.js';

/** Serves the app's endpoints and the browser page from one loopback server. */
export function serve(server: Server, state: StandInState, api: WebApi, pageToken: string): void {
  /** Each of the app's endpoints checks a random token or ticket of its own, as in Slack. */
  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '/', state.workspace.url);
    const [, area = '', name = ''] = url.pathname.split('/');
    switch (`${request.method} /${area}`) {
      case 'GET /api':
      case 'POST /api':
        return api.call(name, request, response);
      case 'POST /respond':
        return api.respond(name, request, response);
      case 'POST /services':
        return state.incomingWebhooks.receive(name, request, response);
      case 'POST /upload':
        return api.upload(name, request, response);
      default:
        return routePage(url, request, response);
    }
  }

  /**
   * The token is not a cookie, which the browser would also send to every other port of this host.
   */
  async function routePage(
    url: URL,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const [, area = '', name = '', asset = ''] = url.pathname.split('/');
    // Assets carry the token in their path, since a module's relative imports drop the query.
    const given = area === 'page' ? name : url.searchParams.get('token');
    if (!isSameSecret(given ?? '', pageToken)) {
      const error = 'The token is missing or old. Open the address that the playground printed.';
      return sendJson(response, 401, { ok: false, error });
    }
    switch (`${request.method} /${area}`) {
      case 'GET /':
      case 'GET /archives':
        return sendAsset('index.html', pageToken, response);
      case 'GET /page':
        return sendAsset(asset, pageToken, response);
      case 'GET /files':
        return sendFile(state, name, response);
      case 'GET /snapshots':
        return streamSnapshots(state, name, response);
      case 'POST /actions':
        return act(state, name, request, response);
      default:
        throw new SkillrailError('not_found', 'The playground has nothing at this address.');
    }
  }

  server.on('request', (request, response) => {
    response.setHeader('cache-control', 'no-store');
    response.setHeader('x-content-type-options', 'nosniff');
    response.setHeader('cross-origin-resource-policy', 'same-origin');
    response.setHeader('referrer-policy', 'same-origin');
    if (!isLocal(request)) {
      sendJson(response, 403, {
        ok: false,
        error: `The playground answers only at ${state.workspace.url}, and only to its own page.`,
      });
      return;
    }
    route(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, statusOf(error), { ok: false, error: messageOf(error) });
    });
  });

  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => stream.destroy());
    if (isLocal(request)) state.socket.upgrade(request, stream, head);
    else stream.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
}

function statusOf(error: unknown): number {
  if (!(error instanceof SkillrailError)) return 500;
  return error.code === 'not_found' ? 404 : 400;
}

import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { Args } from '../args.js';
import { methods } from '../methods/index.js';
import type { Method } from '../methods/method.js';
import { RateLimits } from '../rate-limits.js';
import { Refusal, refuse } from '../refusal.js';
import type { Call, StandInState } from '../state.js';
import { APP_ID } from '../workspace.js';
import { sendJson } from './http.js';

const CONFIG_TOKEN_LIFE_MS = 12 * 3_600_000;

class RateLimited extends Refusal {
  readonly seconds: number;

  constructor(seconds: number) {
    super('ratelimited');
    this.seconds = seconds;
  }
}

/** The HTTP endpoints that the app calls. Each call is recorded, and may meet an injected fault. */
export class WebApi {
  readonly botToken = `xoxb-playground-${randomUUID()}`;
  readonly appToken = `xapp-1-${APP_ID}-${randomUUID()}`;
  readonly configToken = `xoxe.xoxp-playground-${randomUUID()}`;
  readonly #configTokenExpiry: number;
  readonly #state: StandInState;
  readonly #rateLimits: RateLimits | undefined;

  constructor(state: StandInState, enforceRateLimits: boolean) {
    this.#state = state;
    this.#configTokenExpiry = state.workspace.clock.now() + CONFIG_TOKEN_LIFE_MS;
    this.#rateLimits = enforceRateLimits ? new RateLimits(state.workspace.clock) : undefined;
  }

  async call(name: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = (await text(request)) || (request.url?.split('?')[1] ?? '');
    response.setHeader('x-oauth-scopes', this.#state.workspace.scopes.join(','));
    this.#answer(name, response, {
      args: () => Args.parse(body, request.headers['content-type']),
      refusalStatus: 200,
      run: (args) => {
        const method = methods.get(name) ?? refuse('unknown_method', `the stand-in has no ${name}`);
        this.#authenticate(
          method,
          request.headers.authorization?.replace(/^Bearer /, '') ?? args.optional('token'),
        );
        if (method.scope) this.#state.workspace.requireScope(method.scope);
        this.#enforceRate(name, method, args);
        return method.run(args, this.#state);
      },
    });
  }

  async respond(ticket: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request);
    this.#answer('response_url', response, {
      args: () => Args.parse(body, 'application/json'),
      refusalStatus: 404,
      run: (args) => this.#state.responseUrls.use(ticket, args),
    });
  }

  async upload(ticket: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const content = await uploadedBytes(request);
    this.#answer('upload', response, {
      args: () => new Args({ length: content.length }),
      refusalStatus: 404,
      run: () => this.#state.files.receive(ticket, content),
    });
  }

  #answer(
    method: string,
    response: ServerResponse,
    endpoint: { args(): Args; run(args: Args): object | void; refusalStatus: number },
  ): void {
    const { workspace, faults, calls } = this.#state;
    const fault = faults.take(method);
    const call: Call = {
      method,
      args: {},
      at: workspace.clock.now(),
      ...(fault && { fault: fault.kind }),
    };
    calls.push(call);
    const reply = (status: number, body: object): void => {
      if (fault?.kind === 'lost_reply') response.destroy();
      else sendJson(response, status, body);
    };
    const slowDown = (seconds: number): void => {
      response.setHeader('retry-after', seconds);
      reply(429, { ok: false, error: 'ratelimited' });
    };

    try {
      const args = endpoint.args();
      const { token: _secret, ...recorded } = args.values;
      call.args = recorded;
      if (fault?.kind === 'outage') reply(503, { ok: false, error: 'service_unavailable' });
      else if (fault?.kind === 'rate_limit') slowDown(fault.retryAfterSeconds ?? 1);
      else reply(200, { ok: true, ...endpoint.run(args) });
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      const { error, details, fields } = refusal;
      Object.assign(call, { error, details });
      if (refusal instanceof RateLimited) slowDown(refusal.seconds);
      else
        reply(endpoint.refusalStatus, {
          ok: false,
          error,
          ...fields,
          response_metadata: { messages: details },
        });
    } finally {
      workspace.changed();
    }
  }

  #authenticate(method: Method, token: string | undefined): void {
    if (!token) refuse('not_authed');
    const tokens = { bot: this.botToken, app: this.appToken, config: this.configToken };
    if (!Object.values(tokens).includes(token)) refuse('invalid_auth');
    if (token !== tokens[method.token ?? 'bot']) refuse('not_allowed_token_type');
    if (method.token === 'config' && this.#state.workspace.clock.now() >= this.#configTokenExpiry)
      refuse('token_expired');
  }

  #enforceRate(name: string, { rate }: Method, args: Args): void {
    if (!rate) return;
    const channel = rate.perChannel ? args.required('channel') : '';
    const key = `${name} ${this.#state.workspace.find(channel)?.id ?? channel}`;
    const seconds = this.#rateLimits?.admit(key, rate);
    if (seconds) throw new RateLimited(seconds);
  }
}

/** Slack takes a file as the whole body, or as the only part of a form. */
async function uploadedBytes(request: IncomingMessage): Promise<Buffer> {
  const body = await buffer(request);
  const contentType = request.headers['content-type'] ?? '';
  if (!contentType.startsWith('multipart/form-data')) return body;
  const form = await new Response(body, { headers: { 'content-type': contentType } }).formData();
  return Buffer.from(await new Blob([...form.values()].slice(0, 1)).arrayBuffer());
}

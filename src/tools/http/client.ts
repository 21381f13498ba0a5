import type { Static, TSchema } from 'typebox';
import { schemaProblems } from '../../catalog/index.js';
import type { Json, JsonObject } from '../../core/json.js';
import { parseJson, stringifyJson } from '../../core/json-text.js';
import type { Clock, Fetch } from '../../core/ports.js';
import { retryAfterMs } from '../../core/retry-after.js';
import { REDACTED, Secrets } from '../../core/secrets/index.js';
import type { Effect } from '../../core/tool.js';
import { RequestErrors } from './errors.js';
import type { Path } from './path.js';
import type { RequestInitWithCa } from './proxy.js';
import type { RawResponse, ResponseCache } from './resumable-reads.js';
import type { Service } from './service.js';
import { TokenCache } from './tokens.js';

const MAX_REDIRECTS = 3;

/** An array value repeats the parameter, and `undefined` omits it. */
type Parameters = Record<string, string | number | boolean | string[] | undefined>;

export interface HttpRequest {
  /** By default GET for a read with no body, and otherwise POST. */
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: Path;
  query?: Parameters;
  headers?: Record<string, string | undefined>;
  json?: object;
  form?: Parameters;
  /** Non-2xx statuses to return instead of throwing. */
  accept?: number[];
  /** Skips the retry cache, for a response that must agree with others in this attempt. */
  fresh?: boolean;
}

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
  /** The body as JSON. Throws unless it fits the schema. */
  json<S extends TSchema>(schema: S): Static<S>;
}

/** The per-call dependencies and limits of a client. */
export interface Transport {
  fetch: Fetch;
  clock: Clock;
  signal: AbortSignal;
  maxBytes: number;
  /** The service's config path, for error messages: `connectors.loki`. */
  setting: string;
  secrets: string[];
  /** For a read tool: the responses that earlier attempts received. */
  cache?: ResponseCache;
  /** Tokens that the service issued to earlier calls. */
  tokens?: TokenCache;
}

/** An HTTP client for one service. It never contacts another origin. */
export class HttpClient {
  readonly #service: Service;
  readonly #transport: Transport;
  readonly #base: URL;
  readonly #secrets: Secrets;
  readonly #issued: string | undefined;

  /** `issued` is a token that is not in the config, so only this client can redact it. */
  constructor(service: Service, transport: Transport, issued?: string) {
    this.#issued = issued;
    this.#service = service;
    this.#transport = transport;
    this.#base = new URL(service.baseUrl);
    const credentials = Object.values(service.credentials ?? {}).flatMap(
      (value) => value?.replace(/^\w+ /, '') ?? [],
    );
    this.#secrets = new Secrets([...transport.secrets, ...credentials]);
  }

  /** Sends a request with no side effects, whatever its method. Only the gateway retries. */
  read(request: HttpRequest): Promise<Reply> {
    return this.#exchange('read', this.#urlOf(request), request);
  }

  /** Sends a write once. An error is `uncertain` unless the service is known not to have acted. */
  write(request: HttpRequest): Promise<Reply> {
    return this.#exchange('write', this.#urlOf(request), request);
  }

  /** Follows links to the next page for as long as the caller iterates. The pages share one size cap. */
  async *pages(
    request: HttpRequest,
    nextLink: (reply: Reply, url: URL) => string | undefined = linkHeader,
  ): AsyncGenerator<Reply> {
    const errors = this.#errors('read');
    const seen = new Set<string>();
    let remainingBytes = this.#transport.maxBytes;
    for (let url = this.#urlOf(request); ;) {
      seen.add(url.href);
      const reply = await this.#exchange('read', url, request, remainingBytes);
      remainingBytes -= Buffer.byteLength(reply.text);
      yield reply;

      const link = nextLink(reply, url);
      if (link === undefined) return;
      const next = this.#onSameOrigin(link, url);
      if (!next) throw errors.unreadable('its next page is on another host');
      if (seen.has(next.href)) throw errors.unreadable('its next-page links form a loop');
      url = next;
    }
  }

  async #exchange(
    effect: Effect,
    url: URL,
    request: HttpRequest,
    remainingBytes = this.#transport.maxBytes,
  ): Promise<Reply> {
    const { clock, tokens = new TokenCache() } = this.#transport;
    const { signIn } = this.#service;
    if (signIn) {
      const issuer = { clock, httpAs: (token?: string) => this.#as(token) };
      return tokens.use(signIn, request.path, issuer, (token) =>
        this.#as(token).#exchange(effect, url, request, remainingBytes),
      );
    }

    const errors = this.#errors(effect);
    const init = this.#initOf(effect, request, errors);
    // Only GETs are cached: a POST may be a sign-in, whose token would expire.
    const cache = init.method === 'GET' && !request.fresh ? this.#transport.cache : undefined;
    const cacheKey = JSON.stringify([url, request.headers]);
    for (let redirects = 0; ;) {
      const raw = cache?.get(cacheKey) ?? (await this.#send(url, init, remainingBytes, errors));
      const { status, headers, body } = raw;
      if (status < 300 || request.accept?.includes(status)) {
        if (body === undefined) throw errors.tooLarge(this.#transport.maxBytes);
        cache?.add(cacheKey, raw);
        return { status, headers, text: body, json: (schema) => parse(body, schema, errors) };
      }

      const location = status < 400 && effect === 'read' && headers.get('location');
      const moved = location && init.method === 'GET' && this.#onSameOrigin(location, url);
      if (moved && redirects++ < MAX_REDIRECTS) {
        url = moved;
        continue;
      }

      const waitMs =
        retryAfterMs(headers, clock.now()) ??
        this.#service.rateLimitMs?.({ status, headers }, clock.now());
      throw errors.refused(raw, waitMs);
    }
  }

  #as(token: string | undefined): HttpClient {
    const credentials = { authorization: token && `Bearer ${token}` };
    const service = { ...this.#service, signIn: undefined, credentials };
    return new HttpClient(service, this.#transport, token);
  }

  async #send(
    url: URL,
    init: RequestInit,
    remainingBytes: number,
    errors: RequestErrors,
  ): Promise<RawResponse> {
    const { fetch, signal } = this.#transport;
    try {
      const response = await fetch(url, { ...init, signal, redirect: 'manual' });
      const body = await textWithin(response, remainingBytes);
      return {
        status: response.status,
        headers: response.headers,
        body: this.#issued ? body?.replaceAll(this.#issued, REDACTED) : body,
      };
    } catch (error) {
      signal.throwIfAborted();
      throw errors.disconnected(error);
    }
  }

  #initOf(effect: Effect, request: HttpRequest, errors: RequestErrors): RequestInitWithCa {
    const body = request.json ? stringifyJson(request.json) : request.form && encode(request.form);
    const headers = new Headers({ accept: 'application/json', 'user-agent': 'skillrail' });
    if (request.json) headers.set('content-type', 'application/json');
    const given = { ...this.#service.headers, ...request.headers, ...this.#service.credentials };
    for (const [name, value] of Object.entries(given)) {
      if (value === undefined) continue;
      // Fetch's own error would quote the value, which may be a secret.
      if (/[^ -~]/.test(value.trim())) throw errors.unsendable(name);
      headers.set(name, value);
    }
    const method = request.method ?? (body || effect === 'write' ? 'POST' : 'GET');
    return { method, headers, body, ca: this.#service.ca };
  }

  #urlOf({ path, query = {} }: HttpRequest): URL {
    const url = new URL(this.#base);
    url.pathname = url.pathname.replace(/\/$/, '') + path;
    url.search = encode(query).toString();
    return url;
  }

  #onSameOrigin(link: string, from: URL): URL | undefined {
    const url = URL.parse(link, from.href);
    return url?.origin === this.#base.origin ? url : undefined;
  }

  #errors(effect: Effect): RequestErrors {
    return new RequestErrors(
      this.#service,
      this.#transport.setting,
      this.#secrets,
      effect === 'write',
    );
  }
}

function linkHeader({ headers }: Reply): string | undefined {
  return /<([^<>]*)>[^<]*\brel="?next\b/.exec(headers.get('link') ?? '')?.[1];
}

function encode(parameters: Parameters): URLSearchParams {
  return new URLSearchParams(
    Object.entries(parameters).flatMap(([name, value]) =>
      [value ?? []].flat().map((item): [string, string] => [name, String(item)]),
    ),
  );
}

/** Reads the body as text. Stops and returns undefined as soon as it exceeds the limit. */
async function textWithin({ body }: Response, limit: number): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > limit) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function parse<S extends TSchema>(text: string, schema: S, errors: RequestErrors): Static<S> {
  let body: Json;
  try {
    body = parseJson(text);
  } catch {
    throw errors.unreadable(text ? 'it is not JSON' : 'it is empty');
  }
  const [problem] = schemaProblems(schema as object as JsonObject, body);
  if (problem) throw errors.unreadable(problem);
  return body as Static<S>;
}

import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { CallToolResult, Tool as Listed } from '@modelcontextprotocol/sdk/types.js';
import type { Config, McpServerConfig, SavedTool, Snapshot } from '../../catalog/index.js';
import { answerTooLarge, boundedFetch } from '../../core/bounded-fetch.js';
import { messageOf, SkillrailError } from '../../core/errors.js';
import { sizeOf, type JsonObject } from '../../core/json.js';
import type { Fetch } from '../../core/ports.js';
import { Secrets } from '../../core/secrets/index.js';
import type { Effect } from '../../core/tool.js';
import { ownVersion } from '../../core/version.js';
import { quote } from '../shared/quote.js';
import { unconfigured } from '../shared/unconfigured.js';
import { TransientHttpError, httpTransport, stdioTransport } from './transport.js';

/** Disables the SDK's one-minute timeout, because the caller's signal sets the limit. */
const NO_TIME_LIMIT = 2 ** 31 - 1;
/** JSON-RPC's invalid request, unknown method and invalid parameters. */
const NOT_ACTED_ON = [-32600, -32601, -32602];
const CONNECTION_CLOSED = -32000;

/** The client for one MCP server. It connects on first use, and again after a disconnect. */
export class McpServer {
  readonly setting: string;
  readonly #secrets: Secrets;
  #session: { client: Client; ready: Promise<void> } | undefined;
  #lastErrorLine = '';
  #hasConnected = false;
  /** Whether we closed the last connection for an oversized message. The SDK gives no reason. */
  #overflowed = false;

  constructor(
    readonly config: McpServerConfig,
    private readonly project: Pick<Config, 'secrets' | 'limits'>,
    private readonly fetch: Fetch,
  ) {
    this.setting = `mcp.${config.name}`;
    this.#secrets = new Secrets(project.secrets);
  }

  async list(signal: AbortSignal): Promise<Snapshot> {
    const wasConnected = !!this.#session;
    try {
      return await this.#listTools(await this.#connect(signal), signal);
    } catch (error) {
      signal.throwIfAborted();
      if (this.#overflowed) throw this.#tooLarge(false);
      if (error instanceof SkillrailError) throw error;
      await this.close();
      // A server that restarted has forgotten the session, and will give a new one.
      if (wasConnected && !(error instanceof TransientHttpError)) return this.list(signal);
      throw this.#failure('could not be reached', error, false);
    }
  }

  /** Calls a tool once, on the connection that the preceding `list` opened. */
  async call(
    name: string,
    args: JsonObject,
    effect: Effect,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const client = this.#session?.client;
    if (!client) throw this.#failure('could not be reached', 'the connection closed', false);
    try {
      const options = { signal, timeout: NO_TIME_LIMIT };
      const result = await client.callTool({ name, arguments: args }, undefined, options);
      return result as CallToolResult;
    } catch (error) {
      signal.throwIfAborted();
      if (this.#overflowed) throw this.#tooLarge(effect === 'write');
      const { code = 0 } = error as { code?: number };
      // The SDK also uses these codes for a result that fails the output schema.
      const wasAnswered = /structured content/i.test(messageOf(error));
      const wasRefused =
        (code >= 400 && code < 500) || (NOT_ACTED_ON.includes(code) && !wasAnswered);
      const what = wasRefused ? `refused ${name}` : `gave no usable answer to ${name}`;
      throw this.#failure(what, error, effect === 'write' && !wasRefused);
    }
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.client.close();
  }

  quote(text: string): string {
    return quote(text, this.#secrets);
  }

  async #connect(signal: AbortSignal): Promise<Client> {
    const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
    if (!this.#session) {
      const client = new Client({ name: 'skillrail', version: ownVersion() });
      this.#session = { client, ready: this.#open(client, signal) };
    }
    const { client, ready } = this.#session;
    await ready;
    return client;
  }

  async #open(client: Client, signal: AbortSignal): Promise<void> {
    const { transport: place, missing } = this.config;
    if (!place) throw unconfigured(this.setting, missing);
    client.onclose = () => {
      if (this.#session?.client === client) this.#session = undefined;
    };
    const overflow = (): Error => {
      this.#overflowed = true;
      void client.close();
      return this.#tooLarge(true);
    };
    // Close on a broken stream, or the SDK would leave the call waiting until it times out.
    client.onerror = ({ message }) => {
      if (message.startsWith('SSE stream disconnected')) void client.close();
      if (message.startsWith('ReadBuffer exceeded')) overflow();
    };
    this.#lastErrorLine = '';
    this.#overflowed = false;
    const keep = (line: string): void => {
      if (/error/i.test(line)) this.#lastErrorLine = line;
    };
    const transport = await ('url' in place
      ? httpTransport(place, boundedFetch(this.fetch, this.project.limits, overflow))
      : stdioTransport(place, this.project.limits.result_bytes, keep));
    await client.connect(transport, { signal, timeout: NO_TIME_LIMIT });
    this.#hasConnected = true;
  }

  async #listTools(client: Client, signal: AbortSignal): Promise<Snapshot> {
    const tools: Snapshot = new Map();
    let bytes = 0;
    let cursor: string | undefined;
    do {
      if (bytes > this.project.limits.result_bytes) throw this.#tooLarge(false);
      const page = await client.listTools({ cursor }, { signal, timeout: NO_TIME_LIMIT });
      bytes += sizeOf(page as JsonObject);
      for (const tool of page.tools) tools.set(tool.name, toSaved(tool));
      cursor = page.nextCursor;
    } while (cursor);
    return tools;
  }

  #tooLarge(uncertain: boolean): SkillrailError {
    return answerTooLarge(`the MCP server "${this.config.name}"`, this.project.limits, uncertain);
  }

  #failure(what: string, error: unknown, uncertain: boolean): SkillrailError {
    const { cause = error } = error as { cause?: unknown };
    const said = this.#lastErrorLine && ` Its last error was: ${this.quote(this.#lastErrorLine)}.`;
    return new SkillrailError(
      'unavailable',
      `The MCP server "${this.config.name}" ${what}: ${this.quote(messageOf(cause))}.${said}`,
      {
        fix: `Check that it is up, and its settings in ${this.setting}.`,
        summary: `the MCP server "${this.config.name}" ${error instanceof TransientHttpError ? `answered ${error.code}` : what}`,
        uncertain,
        retryAfterMs: error instanceof TransientHttpError ? error.retryAfterMs : undefined,
        lasting: this.#isPermanent(error),
      },
    );
  }

  /** A rejected request will fail again, and so will a program that never started. */
  #isPermanent(error: unknown): boolean {
    if (error instanceof TransientHttpError) return false;
    const { code } = error as { code?: unknown };
    // After a successful connection, 404 means that the server restarted and lost the session.
    if (typeof code === 'number' && code !== CONNECTION_CLOSED)
      return code !== 404 || !this.#hasConnected;
    return !this.#hasConnected && !('url' in (this.config.transport ?? {}));
  }
}

/** Drops the annotations, because a server's claims about itself must not grant anything. */
function toSaved({ description = '', inputSchema, outputSchema }: Listed): SavedTool {
  const input = withoutDialect(inputSchema);
  return { description, input, ...(outputSchema && { output: withoutDialect(outputSchema) }) };
}

/** Ajv refuses a schema that names a draft other than its own. */
function withoutDialect({ $schema: _dialect, ...schema }: Record<string, unknown>): JsonObject {
  return schema as JsonObject;
}

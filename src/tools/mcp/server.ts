import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { CallToolResult, Tool as Listed } from '@modelcontextprotocol/sdk/types.js';
import type { Config, McpServerConfig, SavedTool, Snapshot } from '../../catalog/index.js';
import { answerTooLarge, boundedFetch } from '../../core/bounded-fetch.js';
import { messageOf, SkillrailError } from '../../core/errors.js';
import { sizeOf, type JsonObject } from '../../core/json.js';
import type { Fetch } from '../../core/ports.js';
import { Secrets } from '../../core/secrets.js';
import type { Effect } from '../../core/tool.js';
import { ownVersion } from '../../core/version.js';
import { quote } from '../quote.js';
import { unconfigured } from '../unconfigured.js';
import { Busy, httpTransport, stdioTransport } from './transport.js';

/** The caller's signal is the time limit. This only keeps the SDK's own minute out of its way. */
const NO_TIME_LIMIT = 2 ** 31 - 1;
/** JSON-RPC's invalid request, unknown method and invalid parameters. */
const NOT_ACTED_ON = [-32600, -32601, -32602];
const CONNECTION_CLOSED = -32000;

/** One server. It is connected at first use, and again after the connection is lost. */
export class McpServer {
  readonly setting: string;
  readonly #secrets: Secrets;
  #session: { client: Client; ready: Promise<void> } | undefined;
  #lastWords = '';
  #hasConnected = false;
  /** Whether the latest connection was cut for sending too much. The SDK only says that it closed. */
  #overflowed = false;

  constructor(
    readonly config: McpServerConfig,
    private readonly project: Pick<Config, 'secrets' | 'limits'>,
    private readonly fetch: Fetch,
  ) {
    this.setting = `mcp.${config.name}`;
    this.#secrets = new Secrets(project.secrets);
  }

  /** Its tools as they are now. */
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
      if (wasConnected && !(error instanceof Busy)) return this.list(signal);
      throw this.#failure('could not be reached', error, false);
    }
  }

  /** Follows a `list`, on the same connection, and is sent once. */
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
      // The SDK gives these codes to an answer that misses the output schema too.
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
    // The SDK would leave the call whose stream broke waiting for its time limit.
    client.onerror = ({ message }) => {
      if (message.startsWith('SSE stream disconnected')) void client.close();
      if (message.startsWith('ReadBuffer exceeded')) overflow();
    };
    this.#lastWords = '';
    this.#overflowed = false;
    const keep = (line: string): void => {
      if (/error/i.test(line)) this.#lastWords = line;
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
    const said = this.#lastWords && ` Its last error was: ${this.quote(this.#lastWords)}.`;
    return new SkillrailError(
      'unavailable',
      `The MCP server "${this.config.name}" ${what}: ${this.quote(messageOf(cause))}.${said}`,
      {
        fix: `Check that it is up, and its settings in ${this.setting}.`,
        summary: `the MCP server "${this.config.name}" ${error instanceof Busy ? `answered ${error.code}` : what}`,
        uncertain,
        retryAfterMs: error instanceof Busy ? error.retryAfterMs : undefined,
        lasting: this.#isLasting(error),
      },
    );
  }

  /** An answer that says no will come again, and so will a program's failure to start. */
  #isLasting(error: unknown): boolean {
    if (error instanceof Busy) return false;
    const { code } = error as { code?: unknown };
    // 404 is a session that a restarted server has forgotten.
    if (typeof code === 'number' && code !== CONNECTION_CLOSED)
      return code !== 404 || !this.#hasConnected;
    return !this.#hasConnected && !('url' in (this.config.transport ?? {}));
  }
}

/** Its annotations are left out: what a server says of itself grants nothing. */
function toSaved({ description = '', inputSchema, outputSchema }: Listed): SavedTool {
  const input = withoutDialect(inputSchema);
  return { description, input, ...(outputSchema && { output: withoutDialect(outputSchema) }) };
}

/** Ajv refuses a schema that names a draft other than its own. */
function withoutDialect({ $schema: _dialect, ...schema }: Record<string, unknown>): JsonObject {
  return schema as JsonObject;
}

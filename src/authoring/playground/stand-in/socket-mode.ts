import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type RawData, type WebSocket } from 'ws';
import { isObject, type Json, type JsonObject } from '../../../core/json.js';
import { APP_ID, BOT_USER_ID, TEAM, type Workspace } from './workspace.js';

const ACK_DEADLINE_MS = 3000;
const EVENT_RETRY_DELAYS_MS = [0, 60_000, 300_000];
/** Clients hang up on a server that is silent for 30 seconds. */
const PING_INTERVAL_MS = 10_000;
const CLOSE_GRACE_MS = 500;

export type Delivery =
  | { acknowledged: true; reply: JsonObject }
  | { acknowledged: false; error: 'dispatch_failed' | 'operation_timeout' };

/** The app's WebSocket connections, and the envelopes that it has yet to acknowledge. */
export class SocketMode {
  readonly #workspace: Workspace;
  readonly #server = new WebSocketServer({ noServer: true });
  readonly #tickets = new Set<string>();
  readonly #awaitingAck = new Map<string, (reply: JsonObject) => void>();
  readonly #closing = new AbortController();
  readonly #events: object[] = [];
  #turn = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get connected(): boolean {
    return this.#open().length > 0;
  }

  /** A URL that is good for one connection. */
  issueUrl(): string {
    const path = `/link/${randomUUID()}`;
    this.#tickets.add(path);
    return this.#workspace.url.replace('http', 'ws') + path;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (!this.#tickets.delete(request.url ?? '')) {
      stream.end('HTTP/1.1 401 Unauthorized\r\n\r\n');
      return;
    }
    this.#server.handleUpgrade(request, stream, head, (socket) => this.#sendHello(socket));
  }

  /** Sends a command or an interaction. These are never retried. */
  send(type: 'slash_commands' | 'interactive', payload: object): Promise<Delivery> {
    return this.#deliver({ type, payload, accepts_response_payload: true });
  }

  /** Sends an event until it is acknowledged. With no connection it is lost, as it may be in Slack. */
  async emit(event: object, extShared = false): Promise<void> {
    if (!this.connected) return;
    const payload = {
      type: 'event_callback',
      team_id: TEAM.id,
      api_app_id: APP_ID,
      event_id: this.#workspace.newId('Ev'),
      event_time: Math.floor(this.#workspace.clock.now() / 1000),
      authorizations: [{ team_id: TEAM.id, user_id: BOT_USER_ID, is_bot: true }],
      is_ext_shared_channel: extShared,
      event,
    };
    this.#events.push(payload);
    for (let attempt = 0; ; attempt++) {
      const { acknowledged } = await this.#deliverEvent(payload, attempt);
      const delay = EVENT_RETRY_DELAYS_MS[attempt];
      if (acknowledged || delay === undefined || this.#closing.signal.aborted) return;
      if (delay > 0) await this.#sleep(delay);
    }
  }

  async repeatEvents(): Promise<void> {
    await Promise.all(this.#events.map((payload) => this.#deliverEvent(payload, 1)));
  }

  drop(): void {
    for (const socket of this.#server.clients) socket.terminate();
  }

  /** Sends a close frame first, because clients log a cut connection as an error. */
  async close(): Promise<void> {
    this.#closing.abort();
    for (const socket of this.#server.clients) socket.close();
    const graceTimer = setTimeout(() => this.drop(), CLOSE_GRACE_MS);
    await new Promise((resolve) => this.#server.close(resolve));
    clearTimeout(graceTimer);
  }

  #open(): WebSocket[] {
    return [...this.#server.clients].filter((socket) => socket.readyState === socket.OPEN);
  }

  #sendHello(socket: WebSocket): void {
    const pinger = setInterval(() => socket.ping(), PING_INTERVAL_MS).unref();
    socket.on('message', (data) => this.#receive(socket, data));
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      clearInterval(pinger);
      this.#workspace.changed();
    });
    socket.send(
      JSON.stringify({
        type: 'hello',
        num_connections: this.#open().length,
        connection_info: { app_id: APP_ID },
      }),
    );
    this.#workspace.changed();
  }

  #receive(socket: WebSocket, data: RawData): void {
    try {
      const ack = JSON.parse((data as Buffer).toString()) as {
        envelope_id: string;
        payload?: Json;
      };
      this.#awaitingAck.get(ack.envelope_id)?.(isObject(ack.payload) ? ack.payload : {});
    } catch {
      socket.close(1007, 'An acknowledgement must be a JSON object.');
    }
  }

  #deliverEvent(payload: object, attempt: number): Promise<Delivery> {
    return this.#deliver({
      type: 'events_api',
      payload,
      accepts_response_payload: false,
      retry_attempt: attempt,
      retry_reason: attempt > 0 ? 'timeout' : '',
    });
  }

  async #deliver(envelope: object): Promise<Delivery> {
    const sockets = this.#open();
    const socket = sockets[this.#turn++ % sockets.length];
    if (!socket) return { acknowledged: false, error: 'dispatch_failed' };
    const id = randomUUID();
    const acknowledged = new AbortController();
    let delivery: Delivery = { acknowledged: false, error: 'operation_timeout' };
    this.#awaitingAck.set(id, (reply) => {
      delivery = { acknowledged: true, reply };
      acknowledged.abort();
    });
    socket.send(JSON.stringify({ envelope_id: id, ...envelope }));
    await this.#sleep(ACK_DEADLINE_MS, acknowledged.signal);
    this.#awaitingAck.delete(id);
    return delivery;
  }

  /** Ends early, and quietly, when the signal aborts or the stand-in closes. */
  async #sleep(ms: number, ...signals: AbortSignal[]): Promise<void> {
    const signal = AbortSignal.any([this.#closing.signal, ...signals]);
    await this.#workspace.clock.sleep(ms, signal).catch(() => undefined);
  }
}

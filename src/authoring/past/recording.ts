import type { TriggerContext } from '../../core/alert.js';
import { MINUTE_MS } from '../../core/duration.js';
import type { CallFailed, CallFinished, CallRecord, Logged, RunEvent } from '../../core/events.js';
import type { Hash } from '../../core/hash.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { Micros } from '../../core/money.js';
import type { RunId } from '../../core/run.js';
import { zonedIso } from '../../core/time.js';
import type { Reply } from '../../engine/reply.js';
import { AuditStore } from '../../features/audit/store.js';
import type { PolicyContext } from '../../gateway/policies.js';
import type { Store } from '../../store/index.js';
import { RunState } from '../../store/run-state/index.js';
import { callerOf } from '../../store/runs/new-run.js';

/** The event for one pass of a call through the gateway: held, refused or started. */
export type CallEvent = Logged<Extract<RunEvent, CallRecord>> & {
  /** The run's cost before this call. */
  spent: Micros;
  /** Absent after a crash. */
  outcome?: CallFinished | CallFailed;
  /** The call failed with a transient error, and the run waited to retry. */
  waited?: true;
};

/** A past run's log, indexed for replay, simulation and test cases. */
export class Recording {
  readonly state: RunState;
  readonly events: Logged<RunEvent>[];
  readonly callEvents: CallEvent[] = [];
  /** The calls that were sent, except tries repeated after a crash or a transient error. */
  readonly attempts: CallEvent[];
  readonly #store: Store;

  private constructor(store: Store, id: RunId, events: Logged<RunEvent>[]) {
    this.#store = store;
    this.events = events;
    this.state = new RunState(id, events.slice(0, 1));
    const latest = new Map<string, CallEvent>();
    for (const event of events.slice(1)) {
      if ('checks' in event) {
        const callEvent = { ...event, spent: this.state.spent.cost };
        this.callEvents.push(callEvent);
        latest.set(event.key, callEvent);
      } else if (event.type === 'call.failed' || (event.type === 'call.finished' && isOwn(event))) {
        const callEvent = latest.get(event.key);
        if (callEvent) callEvent.outcome = event;
      } else if (event.type === 'call.delayed' && event.kind === 'trouble') {
        const callEvent = latest.get(event.key);
        if (callEvent?.outcome) callEvent.waited = true;
      }
      this.state.apply(event);
    }
    this.attempts = this.callEvents.filter(isAttempt);
  }

  static async load(store: Store, id: RunId): Promise<Recording> {
    // Throws a clear error for an unknown id.
    await store.runs.load(id);
    return new Recording(store, id, await store.runs.events(id));
  }

  read<T = Json>(hash: Hash): Promise<T> {
    return this.#store.blobs.json<T>(hash);
  }

  readBytes(hash: Hash): Promise<Uint8Array> {
    return this.#store.blobs.bytes(hash);
  }

  inputs(): Promise<JsonObject> {
    return this.read<JsonObject>(this.state.requested.inputs);
  }

  async reply(): Promise<JsonObject> {
    const { ended } = this.state;
    const reply = ended ? await this.read<Reply>(ended.reply) : [];
    return Object.fromEntries(reply.map(({ name, value }) => [name, value]));
  }

  async trigger(): Promise<TriggerContext | undefined> {
    const { trigger } = this.state.requested;
    return trigger === undefined ? undefined : this.read<TriggerContext>(trigger);
  }

  /** Facts that the event did not record are derived from the rest of the log. */
  async policyContextOf(callEvent: CallEvent): Promise<PolicyContext> {
    const { requester, timezone } = this.state.requested;
    const { circumstances, at } = callEvent;
    return {
      user: { ...requester, roles: circumstances?.roles ?? requester.roles },
      callsLastMinute: circumstances?.callsLastMinute ?? (await this.#callsLastMinute(callEvent)),
      now: zonedIso(at, timezone),
    };
  }

  async #callsLastMinute({ type, tool, at }: CallEvent): Promise<number> {
    const caller = callerOf(this.state.id, this.state.requested);
    const logged = await new AuditStore(this.#store.context).countCalls(caller, at - MINUTE_MS, at);
    // The count includes the call being judged, which the log counts only once it has started.
    return type === 'call.started' || tool === 'execute_code' ? logged : logged + 1;
  }
}

/** A write in doubt counts, since the run had to find out its outcome. */
function isAttempt({ type, effect, outcome, waited }: CallEvent): boolean {
  if (type !== 'call.started') return false;
  const isInDoubt = !outcome || (outcome.type === 'call.failed' && outcome.uncertain);
  return (effect === 'write' && isInDoubt) || (!!outcome && !waited);
}

function isOwn({ settledBy }: CallFinished): boolean {
  return settledBy !== 'recover' && settledBy !== 'person';
}

import type { TriggerContext } from '../../core/alert.js';
import { MINUTE_MS } from '../../core/duration.js';
import type { CallFailed, CallFinished, CallRecord, Logged, RunEvent } from '../../core/events.js';
import type { Hash } from '../../core/hash.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { Micros } from '../../core/money.js';
import type { RunId } from '../../core/run.js';
import { zonedIso } from '../../core/time.js';
import type { Reply } from '../../engine/reply.js';
import type { PolicyContext } from '../../gateway/policies.js';
import { AuditStore } from '../../features/audit/store.js';
import type { Store } from '../../store/index.js';
import { callerOf } from '../../store/runs/new-run.js';
import { RunState } from '../../store/run-state/index.js';

/** One time that a call came before the gateway, and was held, refused or started. */
export type Hearing = Logged<Extract<RunEvent, CallRecord>> & {
  /** The run's cost until then. */
  spent: Micros;
  /** The call's own answer. A crash leaves none. */
  outcome?: CallFinished | CallFailed;
  /** It failed in passing trouble, which the run then waited for. */
  waited?: true;
};

/** A run's log, read for going over it again. */
export class Recording {
  readonly state: RunState;
  readonly events: Logged<RunEvent>[];
  /** In order. */
  readonly hearings: Hearing[] = [];
  /** The calls that went out. A try that a crash or passing trouble cut short was made again, and is left out. */
  readonly attempts: Hearing[];
  readonly #store: Store;

  private constructor(store: Store, id: RunId, events: Logged<RunEvent>[]) {
    this.#store = store;
    this.events = events;
    this.state = new RunState(id, events.slice(0, 1));
    const underWay = new Map<string, Hearing>();
    for (const event of events.slice(1)) {
      if ('checks' in event) {
        const hearing = { ...event, spent: this.state.spent.cost };
        this.hearings.push(hearing);
        underWay.set(event.key, hearing);
      } else if (event.type === 'call.failed' || (event.type === 'call.finished' && isOwn(event))) {
        const hearing = underWay.get(event.key);
        if (hearing) hearing.outcome = event;
      } else if (event.type === 'call.delayed' && event.kind === 'trouble') {
        const hearing = underWay.get(event.key);
        if (hearing?.outcome) hearing.waited = true;
      }
      this.state.apply(event);
    }
    this.attempts = this.hearings.filter(isAttempt);
  }

  static async load(store: Store, id: RunId): Promise<Recording> {
    // It says what is wrong with an id that is no run's.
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

  /** By name. */
  async reply(): Promise<JsonObject> {
    const { ended } = this.state;
    const reply = ended ? await this.read<Reply>(ended.reply) : [];
    return Object.fromEntries(reply.map(({ name, value }) => [name, value]));
  }

  async trigger(): Promise<TriggerContext | undefined> {
    const { trigger } = this.state.requested;
    return trigger === undefined ? undefined : this.read<TriggerContext>(trigger);
  }

  /** What its hearing did not note is worked out from the rest of the log. */
  async policyContextOf(hearing: Hearing): Promise<PolicyContext> {
    const { requester, timezone } = this.state.requested;
    const { circumstances, at } = hearing;
    return {
      user: { ...requester, roles: circumstances?.roles ?? requester.roles },
      callsLastMinute: circumstances?.callsLastMinute ?? (await this.#callsLastMinute(hearing)),
      now: zonedIso(at, timezone),
    };
  }

  async #callsLastMinute({ type, tool, at }: Hearing): Promise<number> {
    const caller = callerOf(this.state.id, this.state.requested);
    const logged = await new AuditStore(this.#store.context).countCalls(caller, at - MINUTE_MS, at);
    // The count includes the call being judged, which the log counts only once it has started.
    return type === 'call.started' || tool === 'execute_code' ? logged : logged + 1;
  }
}

/** A write in doubt stays, since what became of it had to be found out. */
function isAttempt({ type, effect, outcome, waited }: Hearing): boolean {
  if (type !== 'call.started') return false;
  const isInDoubt = !outcome || (outcome.type === 'call.failed' && outcome.uncertain);
  return (effect === 'write' && isInDoubt) || (!!outcome && !waited);
}

function isOwn({ settledBy }: CallFinished): boolean {
  return settledBy !== 'recover' && settledBy !== 'person';
}

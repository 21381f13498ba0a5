import type {
  Budget,
  CallFailed,
  CallFinished,
  CallStarted,
  DelayKind,
  Logged,
  RunEvent,
  RunRequested,
  StepFinished,
} from '../../core/events.js';
import type { Micros } from '../../core/money.js';
import type { Request, RequestStatus, Vote } from '../../core/request.js';
import type { RunId, RunStatus } from '../../core/run.js';
import { Cleanups } from './cleanups.js';
import { Delays } from './delays.js';
import { Interruptions } from './interruptions.js';
import { Loops } from './loops.js';
import { Traces } from './traces.js';

type EventOf<T extends RunEvent['type']> = Logged<Extract<RunEvent, { type: T }>>;

export interface CallState {
  /** The latest attempt. With neither `finished` nor `failed`, it is running or was interrupted. */
  started: Logged<CallStarted>;
  attempts: number;
  /** The attempts that count toward `max_api_calls`. */
  counted: number;
  failures: number;
  /** Of every attempt, with reservations that are not settled. */
  cost: Micros;
  deferred: boolean;
  /** Whether the call's Slack post was sent, if the run stopped before the call ended. */
  posted?: boolean;
  /** An earlier attempt ended in doubt. */
  wasInDoubt: boolean;
  finished?: Logged<CallFinished>;
  failed?: Logged<CallFailed>;
  /** The first wait since the latest attempt. A failure with none after it is final. */
  waited?: DelayKind;
  /** The call's step was reopened, so its failure is not final. With `resend`, an admin accepts a repeat. */
  reopened?: { resend: boolean };
}

export interface RequestState extends Request {
  status: RequestStatus;
  votes: Logged<Vote>[];
  openedAt: number;
  reminded: boolean;
  /** An admin has since retried its step, so its refusal no longer holds the call. */
  superseded?: boolean;
}

/** Whether the call is a write that may have been sent, and has no known outcome. */
export function isInDoubt(call: CallState): boolean {
  if (call.started.effect !== 'write' || call.finished || call.deferred) return false;
  return call.failed?.uncertain ?? true;
}

/** Whether the call is a write with no result, which its service has or may yet receive. */
export function mayHaveHappened(call: CallState): boolean {
  if (call.finished || call.posted) return false;
  return call.wasInDoubt || (call.posted === undefined && (call.deferred || isInDoubt(call)));
}

/** Whether the request approves a confidential read, whose result only the requester may see. */
export function clearsRead({ confidential, status }: RequestState): boolean {
  return !!confidential && status === 'approved';
}

export function statusAfter(status: RunStatus, event: RunEvent): RunStatus {
  switch (event.type) {
    case 'run.claimed':
      return 'running';
    case 'run.parked':
    case 'run.ended':
      return event.status;
    case 'request.closed':
    case 'run.cancel_requested':
      return status === 'running' ? status : 'queued';
    default:
      return status;
  }
}

/** A run's state, folded from its events. The engine resumes from it, and every view is drawn from it. */
export class RunState {
  readonly id: RunId;
  readonly requested: Logged<RunRequested>;
  readonly steps = new Map<string, { startedAt?: number; finished?: Logged<StepFinished> }>();
  readonly calls = new Map<string, CallState>();
  readonly refusals: EventOf<'call.refused'>[] = [];
  readonly requests = new Map<string, RequestState>();
  readonly timers = new Map<string, EventOf<'timer.set'>>();
  readonly delays = new Delays();
  readonly cleanups = new Cleanups();
  readonly loops = new Loops();
  readonly traces = new Traces();
  readonly interruptions = new Interruptions();
  readonly checkedPolicies = new Set<string>();
  /** The cost includes reservations that are not yet settled. */
  readonly spent: Budget = { timeMs: 0, cost: 0, calls: 0 };
  version = 1;
  status: RunStatus = 'queued';
  /** The run was last parked by a pause. */
  isHeldByPause = false;
  cancelledBy?: string;
  replacedBy?: RunId;
  concluded?: EventOf<'run.concluded'>;
  ended?: EventOf<'run.ended'>;
  /** Up to when working time has been counted. Undefined while no worker holds the run. */
  #countedUntil: number | undefined;

  constructor(id: RunId, [requested, ...rest]: Logged<RunEvent>[]) {
    if (requested?.type !== 'run.requested')
      throw new Error(`The log of run ${id} has lost its first event.`);
    this.id = id;
    this.requested = requested;
    for (const event of rest) this.apply(event);
  }

  apply(event: Logged<RunEvent>): void {
    this.version++;
    this.status = statusAfter(this.status, event);
    this.#countTime(event);
    this.delays.apply(event);
    this.cleanups.apply(event);
    this.loops.apply(event);
    this.traces.apply(event);
    this.interruptions.apply(event);
    switch (event.type) {
      case 'run.requested':
      case 'run.claimed':
      case 'clock.jumped':
      case 'run.isolated':
      case 'run.crashed':
      case 'loop.started':
      case 'item.finished':
      case 'answer.traced':
      case 'call.held':
        return;
      case 'run.parked':
        this.isHeldByPause = !!event.paused;
        return;
      case 'call.refused':
        this.refusals.push(event);
        return;
      case 'run.cancel_requested':
        this.cancelledBy = event.by;
        this.replacedBy ??= event.replacedBy;
        return;
      case 'run.concluded':
        this.concluded = event;
        return;
      case 'run.ended':
        this.ended = event;
        return;
      case 'step.started':
        this.steps.set(event.step, { startedAt: event.at });
        return;
      case 'step.finished':
        this.steps.set(event.step, { ...this.steps.get(event.step), finished: event });
        return;
      case 'step.reopened':
        return this.#reopen(event);
      case 'step.revised': {
        const step = this.steps.get(event.step);
        if (step?.finished)
          step.finished = { ...event, type: 'step.finished', at: step.finished.at };
        // The skill's own policies are checked again, and their new verdicts belong in the log.
        this.checkedPolicies.clear();
        return;
      }
      case 'post.settled': {
        const call = this.calls.get(event.key);
        if (call) call.posted = event.sent;
        return;
      }
      case 'timer.set':
        this.timers.set(event.key, event);
        return;
      case 'call.delayed': {
        const call = this.calls.get(event.key);
        if (call) call.waited ??= event.kind;
        return;
      }
      case 'policy.checked':
        this.checkedPolicies.add(event.key);
        return;
      case 'call.started':
      case 'call.deferred':
      case 'call.finished':
      case 'call.failed':
        return this.#applyToCall(event);
      case 'request.opened':
      case 'request.reminded':
      case 'request.voted':
      case 'request.closed':
        return this.#applyToRequest(event);
    }
  }

  /** An automatic retry repeats only calls that met an outage or are in doubt. An admin's repeats all unfinished ones. */
  #reopen({ step, request }: EventOf<'step.reopened'>): void {
    this.steps.delete(step);
    const resend = !!(request && this.requests.get(request)?.owed?.inDoubt);
    for (const call of this.calls.values()) {
      if (
        call.started.step === step &&
        (request || isInDoubt(call) || call.failed?.error.code === 'unavailable')
      )
        call.reopened = { resend };
    }
    for (const earlier of request ? this.requests.values() : [])
      if (earlier.step === step && earlier.status !== 'open') earlier.superseded = true;
  }

  #applyToCall(
    event: EventOf<'call.started' | 'call.deferred' | 'call.finished' | 'call.failed'>,
  ): void {
    const call = this.calls.get(event.key);
    if (event.type === 'call.started') {
      const { attempts = 0, counted = 0, failures = 0, cost = 0 } = call ?? {};
      this.calls.set(event.key, {
        started: event,
        attempts: attempts + 1,
        counted: counted + Number(event.counted),
        failures,
        cost: cost + event.reserved,
        deferred: false,
        wasInDoubt: !!call && (call.wasInDoubt || isInDoubt(call)),
      });
      this.spent.cost += event.reserved;
      if (event.counted) this.spent.calls++;
      return;
    }
    if (!call) return;
    call.deferred = event.type === 'call.deferred';
    if (event.type === 'call.deferred') return;
    this.spent.cost += event.cost - call.started.reserved;
    call.cost += event.cost - call.started.reserved;
    if (event.type === 'call.finished') {
      call.finished = event;
    } else {
      call.failed = event;
      call.failures++;
    }
  }

  #applyToRequest(
    event: EventOf<'request.opened' | 'request.reminded' | 'request.voted' | 'request.closed'>,
  ): void {
    if (event.type === 'request.opened') {
      const fresh = { status: 'open' as const, votes: [], openedAt: event.at, reminded: false };
      const request: RequestState = { ...event.request, ...fresh };
      this.requests.set(request.id, request);
      const { cleanup, writes = true } =
        this.requested.plan.find(({ id }) => id === request.step) ?? {};
      // Formats 1 and 2 asked about a `finally` write only when it was in doubt.
      if (request.kind === 'attention' && cleanup && writes) request.owed ??= { inDoubt: true };
      if (request.owed) this.cleanups.asked(request);
      return;
    }
    const request = this.requests.get(event.id);
    if (!request) return;
    if (event.type === 'request.reminded') request.reminded = true;
    else if (event.type === 'request.voted') request.votes.push({ ...event.vote, at: event.at });
    else request.status = event.status;
  }

  #countTime(event: Logged<RunEvent>): void {
    const { type, at } = event;
    // People cause these at any time, also long after a worker has died.
    if (type === 'request.voted' || type === 'request.closed' || type === 'run.cancel_requested')
      return;
    // Before these, the run had no worker, waited in line, or was stuck.
    const wasIdle = type === 'run.claimed' || type === 'run.isolated' || type === 'run.crashed';
    // A lookup that Slack left hanging is part of the wait, and must not use up the run's time.
    const wasLookingUp = event.type === 'call.delayed' && event.kind === 'lookup';
    if (!wasIdle && !wasLookingUp && this.#countedUntil !== undefined) {
      const skipped = event.type === 'clock.jumped' ? event.ms : 0;
      this.spent.timeMs += Math.max(0, at - this.#countedUntil - skipped);
    }
    this.#countedUntil = this.status === 'running' ? at : undefined;
  }
}

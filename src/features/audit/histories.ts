import type { RunError } from '../../core/errors.js';
import type { CallRecord, Logged, PolicyCheck, RunEvent } from '../../core/events.js';
import type { Hash } from '../../core/hash.js';
import type { Usage } from '../../core/model.js';
import type { Micros } from '../../core/money.js';
import { clearsRead, type RequestState, type RunState } from '../../store/run-state/index.js';
import type { AuditStep } from './record.js';

/** The history of one call key, across its waits and attempts. */
export interface CallHistory extends Pick<CallRecord, 'key' | 'step' | 'tool' | 'sql'> {
  at: number;
  effect: AuditStep['effect'];
  arguments?: Hash;
  checks: PolicyCheck[];
  requests: RequestState[];
  /** Set while the gateway's latest decision is a refusal. */
  refusal?: RunError;
  /** An attempt before the latest may have taken effect. */
  doubtedEarlier: boolean;
  /** Includes the reservation of an attempt that never ended. */
  cost: Micros;
  reserved: Micros;
  usages: Usage[];
  /** The latest arguments came after a read that needed approval, so they may quote its result. */
  followsConfidential: boolean;
}

/** Groups a run's events by call key, in order of first appearance. */
export function historiesOf(run: RunState, events: Logged<RunEvent>[]): CallHistory[] {
  const histories = new Map<string, CallHistory>();
  const unsettled = new Set<string>();
  const stepsClearedToRead = new Set<string>();
  let followsConfidential = false;

  const open = (first: Pick<CallHistory, 'key' | 'step' | 'tool' | 'at'>): CallHistory => {
    const { key, step, tool, at } = first;
    const history = histories.get(key) ?? {
      key,
      step,
      tool,
      at,
      effect: 'check',
      checks: [],
      requests: [],
      doubtedEarlier: false,
      cost: 0,
      reserved: 0,
      usages: [],
      followsConfidential,
    };
    histories.set(key, history);
    return history;
  };

  // A revised draft reuses its key, and may quote what was read in between.
  const setArguments = (history: CallHistory, hash: Hash): void => {
    if (history.arguments !== hash) history.followsConfidential = followsConfidential;
    history.arguments = hash;
  };

  for (const event of events) {
    if ('checks' in event) {
      const history = open(event);
      history.effect = event.effect;
      setArguments(history, event.arguments);
      history.refusal = event.type === 'call.refused' ? event.error : undefined;
      // A refusal that has no checks of its own keeps the earlier ones.
      history.sql = event.sql ?? history.sql;
      if (event.checks.length > 0) history.checks = withDelays(event.checks, history.checks);
      if (event.type !== 'call.started') continue;
      history.doubtedEarlier ||= unsettled.has(event.key);
      history.cost += event.reserved;
      history.reserved = event.reserved;
      unsettled.add(event.key);
      followsConfidential ||= isConfidential(history) || stepsClearedToRead.has(event.step);
    } else if (event.type === 'call.finished' || event.type === 'call.failed') {
      const history = histories.get(event.key);
      if (!history) continue;
      history.cost += event.cost - history.reserved;
      if (event.usage) history.usages.push(event.usage);
      if (event.type === 'call.finished' || !event.uncertain) unsettled.delete(event.key);
    } else if (event.type === 'policy.checked') {
      open({ ...event, tool: event.check.policy }).checks = [event.check];
    } else if (event.type === 'request.opened') {
      const request = run.requests.get(event.request.id);
      if (!request) continue;
      // A request for attention is keyed by the call and its attempt.
      const history = open({ ...request, key: request.key.replace(/#\d+$/, ''), at: event.at });
      setArguments(history, request.arguments);
      if (clearsRead(request)) stepsClearedToRead.add(request.step);
      history.requests.push(request);
    }
  }
  return [...histories.values()];
}

/** Keeps earlier DELAY checks on the record, though the final checks no longer have them. */
function withDelays(latest: PolicyCheck[], earlier: PolicyCheck[]): PolicyCheck[] {
  const isDelay = ({ result }: PolicyCheck): boolean => result === 'DELAY';
  const over = earlier.filter(
    (check) => isDelay(check) && !latest.some((one) => isDelay(one) && one.policy === check.policy),
  );
  return [...over, ...latest];
}

export function isConfidential({ effect, requests }: CallHistory): boolean {
  return requests.some(
    (request) => clearsRead(request) || (effect === 'read' && request.status === 'approved'),
  );
}

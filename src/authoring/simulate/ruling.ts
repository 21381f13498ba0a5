import type { Policy } from '../../catalog/index.js';
import type { PolicyCheck } from '../../core/events.js';
import type { Requirement } from '../../core/request.js';
import type { Effect } from '../../core/tool.js';
import type { Decision } from '../../gateway/policies.js';
import type { RunState } from '../../store/run-state/index.js';
import type { CallEvent } from '../past/recording.js';

/** Built-in checks, which the log lists beside those of policy files. */
const NOT_POLICIES =
  /^(review|confirmation|promotion|required_approvals|automatic_fix_cap|step:.*)$/;

/** What the policies said of a call. A public contract, as part of the JSON of `policy simulate`. */
export interface PolicyOutcome {
  /** `ALLOW` is a write that needs no confirmation. A read that nothing stops is a `PASS`. */
  decision: PolicyCheck['result'];
  policy: string | null;
  rule: number | null;
  reason: string | null;
  /** Null where nobody was asked, as in a dry run, and the log therefore does not say. */
  approvers: { role: string; quorum: number }[] | null;
}

export function rulingOf(
  { checks, allowed, requirements }: Pick<Decision, 'checks' | 'allowed'> & Partial<Decision>,
  effect: Effect,
): PolicyOutcome {
  const first = (result: PolicyCheck['result']): PolicyCheck | undefined =>
    checks.find((check) => check.result === result);
  const allowing = allowed && effect === 'write' ? first('ALLOW') : undefined;
  const deciding = first('DENY') ?? first('REQUIRE_APPROVAL') ?? first('DELAY') ?? allowing;
  const needed = deciding?.result === 'REQUIRE_APPROVAL' ? requirements : [];
  return {
    decision: deciding?.result ?? 'PASS',
    policy: deciding?.policy ?? null,
    rule: deciding?.rule ?? null,
    reason: deciding?.reason ?? null,
    approvers: needed ? approversFor(needed) : null,
  };
}

export function pastRuling(run: RunState, callEvent: CallEvent, policies: Policy[]): PolicyOutcome {
  const checks = callEvent.checks.filter(
    ({ policy, rule }) => rule !== undefined || !NOT_POLICIES.test(policy),
  );
  const allowed = callEvent.circumstances
    ? !!callEvent.circumstances.allowed
    : inferAllowed(callEvent, policies);
  return rulingOf(
    { checks, allowed, requirements: requirementsOf(run, callEvent.key, checks) },
    callEvent.effect,
  );
}

/** Compares outcomes only: another policy name or reason is no change. */
export function isSameRuling(before: PolicyOutcome, after: PolicyOutcome): boolean {
  return (
    before.decision === after.decision &&
    (!before.approvers || JSON.stringify(before.approvers) === JSON.stringify(after.approvers))
  );
}

/** Format 1 does not record whether an `ALLOW` named the tool, so today's `"*"` is assumed. */
function inferAllowed({ checks, tool }: CallEvent, policies: Policy[]): boolean {
  const isBlanket = (name: string): boolean =>
    policies.some(
      ({ appliesTo, ...policy }) =>
        policy.name === name && appliesTo.includes('*') && !appliesTo.includes(tool),
    );
  return (
    !checks.some(({ policy, rule }) => policy === 'confirmation' && rule === undefined) &&
    checks.some(
      ({ policy, result, rule }) => result === 'ALLOW' && rule !== undefined && !isBlanket(policy),
    )
  );
}

/** A request for a run's first write also holds the requirements of its `finally` writes. */
function requirementsOf(
  run: RunState,
  key: string,
  checks: PolicyCheck[],
): Requirement[] | undefined {
  const asking = checks.filter(({ result }) => result === 'REQUIRE_APPROVAL');
  const isAlike = (a: PolicyCheck | Requirement, b: Requirement): boolean =>
    a.policy === b.policy && a.reason === b.reason;
  const keys = [key, key.replace(/\[\d+\]/, '[*]')];
  const required = [...run.requests.values()]
    .flatMap(({ key: own, requirements, cleanup }) => {
      if (own !== key) return cleanup.filter((c) => keys.includes(c.key)).flatMap((c) => c.meets);
      const ofCleanup = cleanup.flatMap(({ meets }) => meets);
      return requirements.filter(
        (requirement) =>
          asking.some((check) => isAlike(check, requirement)) ||
          !ofCleanup.some((other) => isAlike(other, requirement)),
      );
    })
    .filter((requirement) => asking.some(({ policy }) => policy === requirement.policy));
  return required.length > 0 ? required : undefined;
}

/** A vote counts toward every requirement on its role, so only the largest quorum matters. */
function approversFor(requirements: Requirement[]): NonNullable<PolicyOutcome['approvers']> {
  const quorums = new Map<string, number>();
  for (const { role, quorum } of requirements)
    quorums.set(role, Math.max(quorum, quorums.get(role) ?? 0));
  return [...quorums]
    .map(([role, quorum]) => ({ role, quorum }))
    .sort((a, b) => a.role.localeCompare(b.role));
}

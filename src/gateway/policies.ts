import type { Policy, Rule } from '../catalog/policy.js';
import { HOUR_MS } from '../core/duration.js';
import { explain, alwaysEndsRun, SkillrailError, expectedError } from '../core/errors.js';
import type { PolicyCheck } from '../core/events.js';
import type { JsonObject } from '../core/json.js';
import type { Identity } from '../core/people.js';
import type { Requirement } from '../core/request.js';
import type { SqlFacts } from '../core/sql.js';
import type { UnderlyingCall } from '../core/tool.js';
import { listOf } from '../core/wording.js';
import { thresholdsOf, type Expression, type Scope } from '../language/index.js';
import type { Renderer } from '../sandbox/render/renderer.js';

/** Everything that a rule can read about a call. */
export interface CallFacts {
  tool: string;
  arguments: JsonObject;
  sql?: SqlFacts;
  underlying?: UnderlyingCall[];
  skill: string;
  step: { id: string; action: string; has_fallback: boolean; in_finally: boolean };
  user: Identity;
  cost: { spent: number; budget: number };
  /** Includes this call. */
  callsLastMinute: number;
  now: string;
  timezone: string;
}

/** The facts that come from outside the run, and depend on when a call is made. */
export type PolicyContext = Pick<CallFacts, 'user' | 'callsLastMinute' | 'now'>;

/** A `DELAY` rule that matched. */
export interface MatchedDelay {
  policy: string;
  reason: string;
  maxDelayMs: number;
}

export interface Decision {
  /** The strictest matching rule of each policy that applies. */
  checks: PolicyCheck[];
  requirements: Requirement[];
  holds: MatchedDelay[];
  /** An `ALLOW` rule that names the tool matched, so a write needs no confirmation. */
  allowed: boolean;
}

const RATE = 'api_calls_last_minute';
const rateThresholds = new WeakMap<Expression, number[] | undefined>();
const MAX_DELAY_MS = HOUR_MS;
const strictestFirst = ['DENY', 'REQUIRE_APPROVAL', 'DELAY', 'ALLOW'] as const;

export function policiesFor(policies: Policy[], ...tools: string[]): Policy[] {
  return policies.filter(({ appliesTo }) =>
    ['*', ...tools].some((tool) => appliesTo.includes(tool)),
  );
}

/** The tool names by which a rule or a constraint can match this call. */
export function toolsOf({
  tool,
  underlying = [],
}: Pick<CallFacts, 'tool' | 'underlying'>): string[] {
  return [tool, ...underlying.map((call) => call.tool)];
}

/**
 * The highest call rate at which the policies would decide as they did at `rate`, or undefined if
 * there is none. Within that margin, other processes' calls do not make this one be judged again.
 */
export function maxRateFor(policies: Policy[], rate: number): number | undefined {
  let max = Infinity;
  for (const { condition } of policies.flatMap(({ rules }) => rules)) {
    if (!rateThresholds.has(condition))
      rateThresholds.set(condition, thresholdsOf(condition, ['context', RATE]));
    for (const threshold of rateThresholds.get(condition) ?? [rate])
      if (threshold >= rate) max = Math.min(max, Math.max(rate, Math.ceil(threshold) - 1));
  }
  return max === Infinity ? undefined : max;
}

export async function decide(
  render: Renderer,
  policies: Policy[],
  facts: CallFacts,
): Promise<Decision> {
  const decision: Decision = { checks: [], requirements: [], holds: [], allowed: false };
  for (const policy of policiesFor(policies, ...toolsOf(facts))) {
    const {
      check,
      requirements,
      holds = [],
      allows = false,
    } = missingRole(policy, facts) ??
    (await evaluateRules(render, policy.name, policy.rules, ...scopesFor(policy, facts)));
    decision.checks.push(check);
    decision.requirements.push(...requirements);
    decision.holds.push(...holds);
    decision.allowed ||= allows && policy.appliesTo.includes(facts.tool);
  }
  return decision;
}

interface RulesResult {
  check: PolicyCheck;
  requirements: Requirement[];
  holds?: MatchedDelay[];
  /** An `ALLOW` matched, and nothing stricter than a `DELAY`. */
  allows?: boolean;
}

export async function evaluateRules(
  render: Renderer,
  policy: string,
  rules: Rule[],
  ...scopes: Scope[]
): Promise<RulesResult> {
  const matched: (Rule & { position: number })[] = [];
  for (const [index, rule] of rules.entries()) {
    try {
      let holds = false;
      for (const scope of scopes) holds ||= await render.holds(rule.condition, scope);
      if (holds) matched.push({ ...rule, position: index + 1 });
    } catch (caught) {
      const error = expectedError(caught);
      // A cancel or the run's time limit is not the rule's error.
      if (alwaysEndsRun(error)) throw error;
      const reason = `Its rule could not be evaluated, so it denies. ${explain(error)}`;
      matched.push({ ...rule, position: index + 1, action: 'DENY', reason });
    }
  }
  const [deciding] = strictestFirst.flatMap((action) =>
    matched.filter((rule) => rule.action === action),
  );
  return {
    check: deciding
      ? { policy, result: deciding.action, rule: deciding.position, reason: deciding.reason }
      : { policy, result: 'PASS' },
    requirements: matched
      .filter(({ action }) => action === 'REQUIRE_APPROVAL')
      .map(({ reason, approverRole: role, quorum, expiresInMs }) => ({
        policy,
        reason,
        role,
        quorum,
        expiresInMs,
      })),
    holds: matched
      .filter(({ action }) => action === 'DELAY')
      .map(({ reason, maxDelayMs = MAX_DELAY_MS }) => ({ policy, reason, maxDelayMs })),
    allows:
      matched.some(({ action }) => action === 'ALLOW') &&
      matched.every(({ action }) => action === 'ALLOW' || action === 'DELAY'),
  };
}

export function assertNotDenied(checks: PolicyCheck[]): void {
  const denial = checks.find(({ result }) => result === 'DENY');
  if (!denial) return;
  throw new SkillrailError('denied', `Denied by the policy "${denial.policy}": ${denial.reason}`);
}

export function userInScope({ id, email, roles }: Identity): JsonObject {
  return { id, email: email ?? null, roles, role: roles[0] ?? null };
}

function missingRole(
  { name, requiresRole }: Policy,
  { tool, user }: CallFacts,
): RulesResult | undefined {
  if (!requiresRole || requiresRole.some((role) => user.roles.includes(role))) return undefined;
  const reason = `${tool} needs the role ${listOf(requiresRole, 'or')}.`;
  return { check: { policy: name, result: 'DENY', reason }, requirements: [] };
}

/** A policy that does not name the tool is evaluated for each underlying call that it names. */
function scopesFor(policy: Policy, facts: CallFacts): Scope[] {
  const named = (facts.underlying ?? []).filter(({ tool }) => policy.appliesTo.includes(tool));
  const isDirect = policiesFor([policy], facts.tool).length > 0;
  return isDirect ? [ruleScope(facts)] : named.map((call) => ruleScope({ ...facts, ...call }));
}

function ruleScope(facts: CallFacts): Scope {
  return {
    tool: facts.tool,
    arguments: facts.arguments,
    skill: facts.skill,
    step: facts.step,
    sql: { kind: null, tables: [], columns: [], ...facts.sql },
    context: {
      user: userInScope(facts.user),
      cost_tracker: facts.cost,
      [RATE]: facts.callsLastMinute,
      now: facts.now,
      timezone: facts.timezone,
    },
  };
}

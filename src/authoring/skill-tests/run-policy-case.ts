import { openInspector, type Inspector } from '../../app/tools.js';
import { checkArguments, type Config, type Policy } from '../../catalog/index.js';
import { explain, expectedError } from '../../core/errors.js';
import type { PolicyCheck } from '../../core/events.js';
import type { JsonObject } from '../../core/json.js';
import { systemClock } from '../../core/system.js';
import { zonedIso } from '../../core/time.js';
import type { ToolContext } from '../../core/tool.js';
import { decide, type CallFacts, type Decision } from '../../gateway/policies.js';
import { rendererOutsideRuns } from '../../gateway/renderer.js';
import { differences } from './compare.js';
import { withOfflineConfig } from './offline.js';
import type { PolicyCase } from './policy-case.js';

type CheckCase = (test: PolicyCase) => Promise<string[]>;

/**
 * Gives `work` a function that lists the failures of each of a file's cases. A call is checked,
 * analysed and decided by the gateway's own code, and never made.
 */
export function withPolicyChecker<T>(
  config: Config,
  policies: Policy[],
  cases: PolicyCase[],
  work: (check: CheckCase) => Promise<T>,
): Promise<T> {
  const databases = { ...namedDatabases(cases), ...config.databases };
  return withOfflineConfig({ ...config, databases }, cases[0]?.database, async (offline) => {
    const inspector = await openInspector(offline);
    try {
      return await work((test) => checkCase(test, policies, inspector, offline));
    } finally {
      await inspector.close();
    }
  });
}

/** A policy may guard a database before the config has it. */
function namedDatabases(cases: PolicyCase[]): Config['databases'] {
  const standIn = {
    url: 'sqlite:',
    default: false,
    writable: true,
    sample: false,
    timezone: 'UTC',
    missing: [],
  };
  const names = cases.map(({ call }) => call.arguments.database);
  return Object.fromEntries(
    names.filter((name) => typeof name === 'string').map((name) => [name, standIn]),
  );
}

async function checkCase(
  test: PolicyCase,
  policies: Policy[],
  inspector: Inspector,
  config: Config,
): Promise<string[]> {
  const { expected } = test;
  const facts = await factsOf(test, inspector, config).catch(expectedError);
  if (facts instanceof Error) {
    if (facts.code !== 'denied' || !expected.reason)
      return [`The call was refused before any policy saw it. ${explain(facts)}`];
    return differences('', expected, { decision: 'DENY', reason: explain(facts) });
  }

  const decision = await decide(rendererOutsideRuns(systemClock, config.limits), policies, facts);
  // A rule that errors denies, and a case that expects DENY would pass for the wrong reason.
  const broken = decision.checks.find((check) => couldNotBeEvaluated(check, policies));
  if (broken && !expected.reason)
    return [`${broken.policy}, rule ${broken.rule}: ${broken.reason}`];

  const observed = observe(decision, expected);
  if (observed.decision === expected.decision) return differences('', expected, observed);
  const { decision: wanted = null, policy = null, rule = null } = expected;
  return differences('', { decision: wanted, policy, rule }, observed);
}

async function factsOf(
  { call, user, now }: PolicyCase,
  { tools }: Inspector,
  { timezone, limits }: Config,
): Promise<CallFacts> {
  const facts = { ...call, user, now: zonedIso(now, timezone), timezone };
  const tool = tools.find(({ name }) => name === call.tool);
  if (!tool) return facts;

  const input = checkArguments(tool, call.arguments);
  const sql: ToolContext['sql'] = {};
  for (const name of tool.sqlArguments ?? []) {
    const text = input[name];
    if (typeof text === 'string') sql[name] = { parts: [text], values: [] };
  }
  const unavailable = (): never => {
    throw new Error('A policy test has no run, and so no files and no Slack.');
  };
  const context: ToolContext = {
    runId: 'test',
    key: call.step.id,
    idempotencyKey: `test/${call.step.id}`,
    signal: AbortSignal.timeout(limits.tool_timeout * 1000),
    sql,
    artifacts: { save: unavailable, load: unavailable },
    readThread: unavailable,
    chat: { send: unavailable },
    pastRuns: unavailable,
    limits,
  };
  const found = await tool.inspect?.(input, context);
  return {
    ...facts,
    arguments: { ...input, ...tool.impliedArguments?.(input) },
    sql: found?.sql,
    underlying: tool.underlyingCalls?.(input),
  };
}

/** Where several policies agree, any of them may be named as the deciding one. */
function observe({ checks, requirements, allowed }: Decision, expected: JsonObject): JsonObject {
  const strictest = (['DENY', 'REQUIRE_APPROVAL', 'DELAY'] as const).find((result) =>
    checks.some((check) => check.result === result),
  );
  const decision = strictest ?? (allowed ? 'ALLOW' : 'PASS');
  const agreeing = checks.filter(({ result }) => result === decision && result !== 'PASS');
  const deciding = agreeing.find(({ policy }) => policy === expected.policy) ?? agreeing[0];
  const demand = requirements.find(
    ({ policy, reason }) => policy === deciding?.policy && reason === deciding.reason,
  );
  return {
    decision,
    policy: deciding?.policy ?? null,
    rule: deciding?.rule ?? null,
    reason: deciding?.reason ?? null,
    approver_role: demand?.role ?? null,
    quorum: demand?.quorum ?? null,
  };
}

function couldNotBeEvaluated({ policy, rule, reason }: PolicyCheck, policies: Policy[]): boolean {
  const rules = policies.find(({ name }) => name === policy)?.rules ?? [];
  return rule !== undefined && rules[rule - 1]?.reason !== reason;
}

import type { Catalog, Config, Skill } from '../../catalog/index.js';
import type { JsonObject } from '../../core/json.js';
import type { ToolSpec } from '../../core/tool.js';
import { listOf } from '../../core/wording.js';
import { CannedAnswers } from './canned-answers.js';
import { differences } from './compare.js';
import { driveRun } from './drive-run.js';
import { exampleAnswers } from './example-answers.js';
import { withOfflineConfig } from './offline.js';
import type { SkillCase } from './skill-case.js';
import { StoppedClock, withTestApp } from './test-app.js';
import { TestPeople } from './test-people.js';

export interface CaseResult {
  /** What the run did, in the shape of a case's `expect`. */
  observed: JsonObject;
  /** Empty when the case passes. */
  failures: string[];
}

/** Holds the catalog that the first case compiled. A case's own roles change only its warnings. */
export interface SharedCatalog {
  catalog?: Catalog;
}

/** Each case has an app and a state of its own. Cases share the catalog, which no run changes. */
export function runSkillCase(
  { config, tools }: { config: Config; tools: ReadonlyMap<string, ToolSpec> },
  skill: Skill,
  test: SkillCase,
  shared: SharedCatalog = {},
): Promise<CaseResult> {
  const deciders = test.approvals.map(({ roles }) => roles);
  const people = new TestPeople(test.user, deciders, config);
  const clock = new StoppedClock(test.now);
  const canned = new CannedAnswers(
    test.answers,
    test.improvise ? exampleAnswers(skill, tools) : undefined,
  );
  const appOptions = {
    catalog: shared.catalog,
    people,
    clock,
    intercept: canned.intercept,
    ...(test.noModel && { models: new Map() }),
  };
  return withOfflineConfig(config, test.database, (offline) =>
    withTestApp(offline, appOptions, async (app) => {
      shared.catalog = app.catalog;
      const { observed, problems } = await driveRun({ app, test, people, clock, canned }, skill);
      // After a call with no answer, the run's other differences mean nothing.
      if (canned.unanswered.length > 0) return { observed, failures: canned.unanswered };
      const expected = worthComparing(test.expected, observed);
      const failures = [...differences('', expected, observed), ...problems, ...canned.unused()];
      if (failures.length > 0 && canned.givenExamples.size > 0) {
        const steps = listOf([...canned.givenExamples].map((step) => `"${step}"`));
        failures.push(`Examples stood in for ${steps}. If they misled the skill, add "answers".`);
      }
      return { observed, failures };
    }),
  );
}

/** When a run ends the wrong way, its error is the cause, and every other difference a symptom. */
function worthComparing(expected: JsonObject, observed: JsonObject): JsonObject {
  if (expected.status === observed.status) return expected;
  return { status: expected.status ?? null, error: expected.error ?? null };
}

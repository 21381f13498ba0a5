import type { Catalog, Config, Skill } from '../../catalog/index.js';
import type { JsonObject } from '../../core/json.js';
import type { ToolSpec } from '../../core/tool.js';
import { listOf } from '../../core/wording.js';
import { Cast } from './cast.js';
import { differences } from './compare.js';
import { exampleAnswers } from './example-answers.js';
import { withOfflineConfig } from './offline.js';
import { Playback } from './playback.js';
import { rehearse } from './rehearsal.js';
import type { SkillCase } from './skill-case.js';
import { StoppedClock, withStage } from './stage.js';

export interface Trial {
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
): Promise<Trial> {
  const deciders = test.approvals.map(({ roles }) => roles);
  const cast = new Cast(test.user, deciders, config);
  const clock = new StoppedClock(test.now);
  const playback = new Playback(
    test.answers,
    test.improvise ? exampleAnswers(skill, tools) : undefined,
  );
  const props = {
    catalog: shared.catalog,
    cast,
    clock,
    intercept: playback.intercept,
    ...(test.noModel && { models: new Map() }),
  };
  return withOfflineConfig(config, test.database, (offline) =>
    withStage(offline, props, async (app) => {
      shared.catalog = app.catalog;
      const { observed, problems } = await rehearse({ app, test, cast, clock, playback }, skill);
      // After a call with no answer, the run's other differences mean nothing.
      if (playback.unanswered.length > 0) return { observed, failures: playback.unanswered };
      const expected = worthComparing(test.expected, observed);
      const failures = [...differences('', expected, observed), ...problems, ...playback.unused()];
      if (failures.length > 0 && playback.givenExamples.size > 0) {
        const steps = listOf([...playback.givenExamples].map((step) => `"${step}"`));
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

import { createApp } from '../app.js';
import type { Config, Skill, Stage, Step } from '../catalog/index.js';
import type { JsonObject } from '../core/json.js';
import { Cast } from './cast.js';
import { differences } from './compare.js';
import { withOfflineConfig } from './offline.js';
import { Playback } from './playback.js';
import { rehearse, StoppedClock } from './rehearsal.js';
import type { SkillCase } from './skill-case.js';

/** What is wrong, or nothing when the case passes. */
export function runSkillCase(config: Config, skill: string, test: SkillCase): Promise<string[]> {
  return withOfflineConfig(config, test.database, async (offline) => {
    const cast = new Cast(test, config);
    const clock = new StoppedClock(test.now);
    const playback = new Playback(test.answers);
    const app = await createApp(
      { ...offline, roles: cast.roles, cliDecisions: true },
      {
        clock,
        directory: cast,
        intercept: playback.intercept,
        fetch: () => Promise.reject(new Error('A test has no network.')),
        revise: withoutRetryDelays,
        ...(test.noModel && { models: new Map() }),
      },
    );
    try {
      const { observed, problems } = await rehearse({ app, test, cast, clock, playback }, skill);
      // Whatever followed a call with no answer says nothing of the skill.
      if (playback.unanswered.length > 0) return playback.unanswered;
      const expected = worthComparing(test.expected, observed);
      return [...differences('', expected, observed), ...problems, ...playback.unused()];
    } finally {
      await app.close();
    }
  });
}

/** When a run ends the wrong way, its error is the cause, and every other difference a symptom. */
function worthComparing(expected: JsonObject, observed: JsonObject): JsonObject {
  if (expected.status === observed.status) return expected;
  return { status: expected.status ?? null, error: expected.error ?? null };
}

function withoutRetryDelays(skill: Skill): Skill {
  const hurried = (step: Step): Step =>
    step.retry ? { ...step, retry: { ...step.retry, delayMs: 0 } } : step;
  const hurriedStage = (stage: Stage): Stage =>
    stage.kind === 'parallel' ? { ...stage, steps: stage.steps.map(hurried) } : hurried(stage);
  return {
    ...skill,
    steps: skill.steps.map(hurriedStage),
    finally: skill.finally.map(hurriedStage),
  };
}

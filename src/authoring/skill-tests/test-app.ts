import { createApp, type App } from '../../app/app.js';
import type { Ports } from '../../app/ports.js';
import type { Config, Skill, Stage, Step } from '../../catalog/index.js';
import type { Clock } from '../../core/ports.js';
import type { RunId } from '../../core/run.js';
import { systemClock } from '../../core/system.js';
import { newRun, type NewRunOptions } from '../../service/new-run.js';
import type { TestPeople } from './test-people.js';

/** A clock that moves only when it is set. Time limits run in real time, so runaway code is still stopped. */
export class StoppedClock implements Clock {
  constructor(public time: number) {}

  now = (): number => this.time;
  monotonic = (): number => systemClock.monotonic();
  sleep = (ms: number, signal?: AbortSignal): Promise<void> => systemClock.sleep(ms, signal);
}

export interface TestAppOptions extends Partial<Ports> {
  people: TestPeople;
  /** Changes each step. Its retry delays are removed either way. */
  reviseStep?: (step: Step) => Step;
}

/** Gives `work` the real app on an offline config, with made-up people and no network. */
export async function withTestApp<T>(
  offline: Config,
  { people, reviseStep = (step) => step, ...ports }: TestAppOptions,
  work: (app: App) => Promise<T>,
): Promise<T> {
  const app = await createApp(
    { ...offline, roles: people.roles, cliDecisions: true },
    {
      directory: people,
      // SQLite may stand in for a database here, whose SQL was checked in its own dialect.
      checkSyntax: async () => undefined,
      fetch: () => Promise.reject(new Error('A test has no network.')),
      revise: (skill) => mapSteps(skill, (step) => withoutRetryDelay(reviseStep(step))),
      ...ports,
    },
  );
  try {
    return await work(app);
  } finally {
    await app.close();
  }
}

/** Creates a run with a past run's id and origin. */
export async function recreateRun(
  { config, ports, store }: App,
  id: RunId,
  order: Omit<NewRunOptions, 'dedupeKey'>,
): Promise<RunId> {
  const nobody = { owner: '', forMs: 0 };
  // The tools only tell which `finally` steps a crash loop or a restore leaves owed, and a test has neither.
  const parts = { config, clock: ports.clock, ids: { next: () => id }, holder: nobody, tools: [] };
  return store.runs.create({
    ...(await newRun(parts, { ...order, dedupeKey: id })),
    reserve: undefined,
  });
}

function withoutRetryDelay(step: Step): Step {
  return step.retry ? { ...step, retry: { ...step.retry, delayMs: 0 } } : step;
}

function mapSteps(skill: Skill, change: (step: Step) => Step): Skill {
  const changed = (stage: Stage): Stage =>
    stage.kind === 'parallel' ? { ...stage, steps: stage.steps.map(change) } : change(stage);
  return { ...skill, steps: skill.steps.map(changed), finally: skill.finally.map(changed) };
}

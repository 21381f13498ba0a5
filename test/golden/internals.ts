// The only file of the golden tests that imports from src/. When code moves, change this file alone.
import { loadCatalog } from '../../src/app/catalog.js';
import { loadToolSpecs } from '../../src/app/tools.js';
import { CannedAnswers } from '../../src/authoring/skill-tests/canned-answers.js';
import { driveRun } from '../../src/authoring/skill-tests/drive-run.js';
import { withOfflineConfig } from '../../src/authoring/skill-tests/offline.js';
import { readSkillCases } from '../../src/authoring/skill-tests/skill-case.js';
import { StoppedClock, withTestApp } from '../../src/authoring/skill-tests/test-app.js';
import { TestPeople } from '../../src/authoring/skill-tests/test-people.js';
import { Vocabulary } from '../../src/catalog/compile/vocabulary.js';
import { Findings } from '../../src/catalog/diagnostic.js';
import { stepsOf } from '../../src/catalog/skill.js';
import { SourceFile } from '../../src/catalog/source-file.js';
import { versionOf } from '../../src/catalog/step-version.js';
import { NOW } from './normalize.js';

export { textOf } from '../../src/authoring/playground/stand-in/index.js';
export { SkillrailError } from '../../src/index.js';

/** Each step's version hash, by step id. No command prints these. */
export function stepVersions(skill) {
  const steps = stepsOf([...skill.steps, ...skill.finally]);
  return Object.fromEntries(steps.map((step) => [step.id, versionOf(skill, step).hash]));
}

/** A run's events as the log holds them, oldest first. No command prints these. */
export const eventsOf = (app, runId) => app.store.runs.events(runId);

/** Whether Slack has been sent all that the log holds. */
export const isDelivered = async (app) => (await app.store.outbox.staleRuns()).length === 0;

/**
 * Runs one case of a skill's `tests.yaml` as `skillrail test` does, and gives `read` the app before
 * it closes. `ports` are added to the case's own, and their `intercept` is asked first.
 */
export async function runTestCase(project, skillName, caseName, ports, read) {
  const config = project.loadConfig();
  const tools = await loadToolSpecs(config);
  const skill = loadCatalog(config, tools).skills.find(({ name }) => name === skillName);
  const path = project.path(`skills/${skillName}/tests.yaml`);
  const file = SourceFile.read(path, config.limits.skill_bytes, new Findings());
  const readAt = Date.now();
  const cases = readSkillCases(file, skill, new Vocabulary(config, tools));
  const test = cases.find(({ name }) => name.startsWith(caseName));
  if (!test) throw new Error(`${skillName} has no test case that begins "${caseName}".`);

  const deciders = test.approvals.map(({ roles }) => roles);
  const people = new TestPeople(test.user, deciders, config);
  // A case that names no time has the present one.
  const clock = new StoppedClock(test.now < readAt ? test.now : NOW);
  const canned = new CannedAnswers(test.answers);
  const appOptions = {
    ...ports,
    people,
    clock,
    intercept: async (call) => (await ports.intercept(call)) ?? canned.intercept(call),
    ...(test.noModel && { models: new Map() }),
  };
  return withOfflineConfig(config, test.database, (offline) =>
    withTestApp(offline, appOptions, async (app) => {
      const { problems } = await driveRun({ app, test, people, clock, canned }, skill);
      expect([...problems, ...canned.unanswered, ...canned.unused()]).toEqual([]);
      return read(app);
    }),
  );
}

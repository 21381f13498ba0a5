import { spyModel } from '../support/fakes.js';
import { runTestCase, SkillrailError } from './internals.js';
import { countingIds, stoppedClock } from './normalize.js';
import { copyOfShipped, fixtureProject, shippedSkills, skipSyntax } from './projects.js';
import { expectGoldenRun } from './run-log.js';

/** The golden's name, whose first part is the skill's, and how the case's name begins in its `tests.yaml`. */
const cases = [
  ['ask-data', 'a usual question'],
  ['ask-data.denied', 'a write is refused'],
  ['bug-root-cause', "a model's cause that cites evidence"],
  ['confluence-publish', 'it converts, previews and creates'],
  ['confluence-publish.in-doubt', 'after a time-out a person decides'],
  ['customer-churn-analysis', "the model's proposals go in the same structure"],
  ['customer-data-export', 'personal data is exported once an admin approves'],
  ['customer-data-export.expired', 'an approval that expires'],
  ['deploy-checklist', 'passed checks and no urgent incident'],
  ['incident-deep-analysis', 'agents look further'],
  ['incident-first-response', 'errors that follow a deployment'],
  ['meeting-notes', 'a revision replaces the draft'],
  ['pr-review', 'with no model, it posts'],
  ['restart-deployment', 'in staging, the requester confirms it'],
  ['restart-deployment.rejected', 'in production, an admin decides'],
  ['weekly-sales-report', 'a usual week'],
];

/** A chart's bytes depend on the machine's fonts, and would change every hash that follows. */
async function fixedChart({ tool }) {
  if (tool !== 'chart_render') return undefined;
  const file = { artifact: '0'.repeat(64), name: 'chart.png', media_type: 'image/png', bytes: 1 };
  return { answer: { file }, origin: 'sample' };
}

test('every shipped skill has a golden run', () => {
  expect(cases.map(([name]) => name)).toEqual(expect.arrayContaining(shippedSkills));
});

test.each(cases)('%s keeps its events and its audit record', async (name, caseName) => {
  const [skill] = name.split('.');
  const project = copyOfShipped([skill]);
  const ports = { ids: countingIds(), intercept: fixedChart };
  await runTestCase(project, skill, caseName, ports, (app) => expectGoldenRun(name, project, app));
});

/** Goes through a repair, a retry, a revision, a fallback and an agent's turns. */
function scriptedModels() {
  const unavailable = () => Promise.reject(new SkillrailError('unavailable', 'It is down.'));
  const summaries = [
    unavailable,
    () => ({ text: '## Summary\nThere are 987 units.' }),
    () => ({ text: '## Summary\nThere are 7 units.' }),
    () => ({ text: '## Summary\n7 units.' }),
  ];
  const { model } = spyModel(({ prompt, rounds = [] }) => {
    if (prompt.includes('Judge this')) return { text: '{"fine":true,"why":"It adds up."}' };
    if (prompt.includes('Sum up')) return summaries.shift()();
    if (prompt.includes('Count them')) return unavailable();
    if (!prompt.includes('so few orders')) return {};
    if (rounds.length > 0) return { text: '{"cause":"A holiday."}' };
    return { text: '', requests: [{ id: 'first', tool: 'database_query', arguments: {} }] };
  });
  const cheap = { ...model, price: async ({ outputTokens }) => outputTokens * 10 };
  return new Map(['default', 'large'].map((name) => [name, cheap]));
}

test('every-key keeps its events and its audit record, on a state file', async () => {
  const project = fixtureProject('every-key');
  const clock = stoppedClock();
  const chat = () => ({ send: async () => ({ channel: 'C01ORDERS', id: '1.000001', sent: true }) });
  const ports = { ...skipSyntax, clock, chat, ids: countingIds(), models: scriptedModels() };
  const app = await project.open({ ...ports, env: { PATH: process.env.PATH } });
  const pastWaits = async (started) => {
    const run = await app.settle(started);
    const until = (run.delays[0] ?? run.steps.find((step) => step.until))?.until;
    if (!(until > clock.now())) return run;
    clock.set(until);
    return pastWaits(run);
  };

  let run = await pastWaits(await app.start('every-key', { inputs: { region: 'asia' } }));
  for (const [step, ...answer] of [
    ['summary', 'UMANAGER', 'revise', 'Shorter.'],
    ['summary', 'UMANAGER', 'send'],
    ['record', 'UADMIN1', 'approve'],
    ['record', 'UADMIN2', 'approve', 'Fine by me.'],
    ['record', 'UADMIN1', 'approve'],
    ['record', 'UADMIN2', 'approve'],
    ['change', 'UADMIN1', 'approve'],
    ['report', 'UMEMBER', 'send'],
  ]) {
    expect([run.error, run.requests.at(-1)?.step]).toEqual([undefined, step]);
    clock.set(clock.now() + 60_000);
    run = await pastWaits(await app.answer(run, ...answer));
  }
  expect(run.status).toBe('completed');
  await expectGoldenRun('every-key', project, app);
});

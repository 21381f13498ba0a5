import { spawnSync } from 'node:child_process';
import { replayRun } from '../../../src/authoring/replay/index.js';
import { eventually } from '../../support/cli.js';
import { jumpingClock, PAST_THE_LEASE, spyModel, spyTool } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';

const ANSWER = 'Web has 73 open.';
/** Enough to be traced in a child process. */
const ROWS = [
  { team: 'Web', open: 73 },
  ...Array.from({ length: 3000 }, () => ({ team: 'Other', open: 0 })),
];

/** This test's own tracing processes. */
const tracers = () =>
  spawnSync('pgrep', ['-P', String(process.pid), '-f', 'trace/child'])
    .stdout.toString()
    .split('\n')
    .filter(Boolean)
    .map(Number);

async function setUp(verify?) {
  for (const pid of tracers()) process.kill(pid, 'SIGKILL');
  await eventually(() => tracers().length === 0);
  const { models, requests } = spyModel(() => ({ text: ANSWER }));
  const steps = [
    { id: 'get', action: 'teams', outputs: ['rows'] },
    { id: 'ask', action: 'ai_generate', prompt: '{{ rows }}', verify, outputs: ['text'] },
  ];
  const project = makeProject({ skills: { job: { steps, constraints: { max_cost_usd: 9 } } } });
  const tools = [spyTool('teams', { answer: () => ({ value: ROWS }) })];
  const ports = { models, tools, clock: jumpingClock() };
  return { project, ports, requests, app: await project.open(ports) };
}

/** A child is signalled in the turn of the event loop that started it, long before it could answer. */
function signalTracers(signal) {
  const signalAll = () => {
    for (const pid of tracers()) process.kill(pid, signal);
    next = setImmediate(signalAll);
  };
  let next = setImmediate(signalAll);
  return () => clearImmediate(next);
}

test('when the tracer dies, the answer stands and its figures are untraced', async () => {
  const { app, requests } = await setUp();
  const stop = signalTracers('SIGKILL');
  const run = await app.run('job').finally(stop);
  expect([run.status, run.outputs.text, requests.length]).toEqual(['completed', ANSWER, 1]);
  expect(run.steps[1].fact).toContain('its figures could not be traced');
  expect(run.answers[0].figures).toMatchObject([{ text: '73', verdict: 'untraced' }]);
});

test('with numbers: true it is refused, and billed at what it cost', async () => {
  const { app } = await setUp({ numbers: true });
  const stop = signalTracers('SIGKILL');
  const run = await app.run('job').finally(stop);
  expect(run.error.message).toContain('Its figures could not be traced.');
  expect(run.spent.cost).toBe(2 * 100_000);
});

test('after a kill between the answer and its trace, it is traced and not asked for again', async () => {
  const { project, ports, requests, app } = await setUp();
  const stop = signalTracers('SIGSTOP');
  const started = await app.start('job');
  app.worker.serve();
  await eventually(() => tracers().length > 0);
  await app.close().finally(stop);
  ports.clock.jump(PAST_THE_LEASE);

  const run = await (await project.open(ports)).settle(started);
  expect(requests).toHaveLength(1);
  expect(run.answers[0].figures).toMatchObject([{ text: '73', verdict: 'traced' }]);
  const { document } = await replayRun(project.loadConfig(), run.id, ports);
  expect(document.sources).toMatchObject([{ figure: '73', verdict: 'traced' }]);
});

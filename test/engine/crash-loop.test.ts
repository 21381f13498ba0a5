import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { eventually, root } from '../support/cli.js';
import { culpritModule } from '../support/culprit.js';
import { allow, hang, jumpingClock, PAST_THE_LEASE, rule, spyTool } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const greeting = { steps: [{ id: 'a', action: 'render', template: 'Hi' }] };
const misbehave = (how, id = 'work') => ({ id, action: 'misbehave', how });
const mark = (id, how = 'well') => ({ id, action: 'leave_mark', mark: id, how });

/** Isolated runs get a real child process, so their tools come from a module. */
async function open(skills, ports = {}) {
  const project = makeProject({
    skills,
    policies: [allow('leave_mark')],
    config: { tool_modules: ['./culprit.mjs'] },
    files: { 'culprit.mjs': culpritModule, marks: '' },
  });
  const isolationEntry = pathToFileURL(`${root}dist/cli/isolated.js`);
  const app = await project.open({ isolationEntry, ...ports });
  // A run from the command line would be reserved for this process.
  const start = (skill) => app.start(skill, { actor: { id: 'UMEMBER', via: 'api' } });
  return {
    app: { ...app, start },
    project,
    marks: () => readFileSync(project.path('marks'), 'utf8').split('\n').filter(Boolean),
    eventsOf: async ({ id }, wanted) =>
      (await app.store.runs.events(id)).filter(({ type }) => type === wanted),
  };
}

/** Workers that take every run that is due, and are killed before they record anything. */
async function killWorkers(app, times) {
  const doomed = { owner: 'doomed', forMs: -PAST_THE_LEASE };
  for (const id of await app.store.runs.list({ limit: 50 }))
    for (let kills = 0; kills < times; kills++) await app.store.leases.claimOne(doomed, id, []);
}

/** A run whose workers have died twice, so that the next isolates it. */
async function suspect(app, skill) {
  const run = await app.start(skill);
  await killWorkers(app, 2);
  return run;
}

test('no number of killed workers ends a healthy run', async () => {
  const seen = [];
  const observe = ({ type }) => seen.push(type);
  const { app, eventsOf } = await open({ job: greeting }, { observe });
  const run = await app.start('job');
  await killWorkers(app, 30);
  expect((await app.settle(run)).status).toBe('completed');
  expect(await eventsOf(run, 'run.isolated')).toHaveLength(1);
  expect(seen).toContain('run.ended');
});

test('a suspect is not blamed when no process can be started for it', async () => {
  const { app, eventsOf } = await open({ job: greeting }, { isolationEntry: new URL('data:,') });
  const run = await suspect(app, 'job');
  expect([(await app.settle(run)).status, await eventsOf(run, 'run.crashed')]).toEqual([
    'completed',
    [],
  ]);
});

test('a run that keeps breaking the engine is ended', async () => {
  const clock = jumpingClock();
  const revise = () => {
    clock.jump(PAST_THE_LEASE);
    throw new TypeError('A bug');
  };
  const app = await makeProject({ skills: { job: greeting } }).open({ revise, clock });
  const { status, error } = await app.run('job');
  expect([status, error.message]).toEqual(['failed', expect.stringContaining('(A bug)')]);
});

test('a call that a kill cut short is made again within max_api_calls', async () => {
  const clock = jumpingClock();
  const look = spyTool('look', { answer: (input, _, number) => (number === 1 ? hang() : input) });
  const job = { constraints: { max_api_calls: 1 }, steps: [{ id: 'a', action: 'look', value: 1 }] };
  const project = makeProject({ skills: { job } });
  const first = await project.open({ clock, tools: [look] });
  const run = await first.start('job');
  first.worker.serve();
  await eventually(() => look.calls.length === 1);
  await first.close();

  clock.jump(PAST_THE_LEASE);
  const { status, spent } = await (await project.open({ clock, tools: [look] })).settle(run);
  expect([status, spent.calls]).toEqual(['completed', 1]);
});

test('runs that are claimed together compile their skill once', async () => {
  let compiled = 0;
  const revise = (skill) => (compiled++, skill);
  const app = await makeProject({ skills: { job: greeting } }).open({ revise });
  const runs = await Promise.all([1, 2, 3, 4].map(() => app.start('job')));
  app.worker.serve();
  await Promise.all(runs.map(app.settle));
  expect(compiled).toBe(1);
});

test.each([
  ['exit', 'exited with code 7'],
  ['throw', 'threw an error that nothing caught (Stray)'],
  ['suicide', 'killed itself'],
  ['swell', 'was killed after it had grown to'],
])(
  'a run whose tool does "%s" is failed and cleaned up, and its neighbour completes',
  async (how, cause) => {
    const job = { steps: [mark('lock'), misbehave(how)], finally: [mark('unlock')] };
    const { app, marks, eventsOf } = await open({ job, other: greeting });
    const runs = [await app.start('job'), await suspect(app, 'other')];

    const [culprit, neighbour] = await Promise.all(runs.map(app.settle));
    expect(culprit).toMatchObject({ status: 'failed', error: { step: 'work' } });
    expect(culprit.error.message).toContain(cause);
    expect(await eventsOf(culprit, 'run.crashed')).toHaveLength(2);
    expect([marks(), neighbour.status]).toEqual([['lock', 'unlock'], 'completed']);
  },
);

test('a loop that is ended as a crash loop names what it wrote, and the write in doubt', async () => {
  const loop = { ...mark('each'), for_each: ['well', 'exit', 'well'], how: '{{ item }}' };
  const { app } = await open({ job: { steps: [loop] } });
  expect((await app.settle(await suspect(app, 'job'))).error.message).toContain(
    '1 of 3 done. Written: item 1 (well). In doubt, so check before repeating: item 2 (exit).',
  );
});

test('a run whose "finally" crashes too owes its writes, keeps its error, and names the write in doubt', async () => {
  const halt = { id: 'halt', action: 'stop', status: 'failed', message: 'Out of stock.' };
  const job = { steps: [mark('lock'), halt], finally: [mark('unlock', 'exit'), mark('tell')] };
  const { app, marks } = await open({ job });
  const owing = await app.settle(await suspect(app, 'job'));
  expect(owing).toMatchObject({
    status: 'needs_attention',
    owed: [{ step: 'unlock' }, { step: 'tell' }],
  });

  const oneLeft = await app.answer(owing, 'UADMIN1', 'retry');
  expect([oneLeft.owed.length, marks().at(-1)]).toEqual([1, 'tell']);
  await app.runs.decide(oneLeft.owed[0].request, cli('UADMIN1'), { choice: 'mark_done' });
  const { status, error } = await app.settle(owing);
  expect(status).toBe('failed');
  expect(error.message).toMatch(/Out of stock\..*exited with code 7/);
  expect(error.message).toContain('The write by step "unlock" may have happened');
});

test('an isolated run obeys the policies in force, and not files that were since edited', async () => {
  const { app, project, marks } = await open({ job: { steps: [mark('lock')] } });
  project.writePolicies([rule('later', 'leave_mark', 'DENY')]);
  const { status } = await app.settle(await suspect(app, 'job'));
  expect([status, marks()]).toEqual(['completed', ['lock']]);
});

test('an isolated run can be cancelled in a call', async () => {
  const job = { steps: [mark('lock'), misbehave('hang')], finally: [mark('unlock')] };
  const { app, marks, eventsOf } = await open({ job });
  const run = await suspect(app, 'job');
  const settling = app.settle(run);
  await eventually(async () => (await eventsOf(run, 'call.started')).length === 2);
  await app.runs.cancel(run.id, cli('UMEMBER'));
  expect([(await settling).status, marks()]).toEqual(['cancelled', ['lock', 'unlock']]);
});

import { replayRun } from '../../src/authoring/replay/index.js';
import { allow, HOUR, jumpingClock } from '../support/fakes.js';
import { makeProject } from '../support/project.js';
import { fakeService } from './http/fake-service.js';

/** A declared tool whose service gives `trouble` for its first `ms`. */
async function outage(tool, trouble, ms) {
  const clock = jumpingClock();
  let upAt;
  const served = [];
  const { url, requests } = await fakeService((request) => {
    if (clock.now() < (upAt ??= clock.now() + ms)) return trouble;
    served.push(request);
    return { json: 'up' };
  });
  const project = makeProject({
    config: {
      tools: { shop: { description: 'The shop', url, path: '/', method: 'POST', ...tool } },
    },
    skills: { job: { steps: [{ id: 'a', action: 'shop', outputs: ['body'] }] } },
    policies: [allow('shop')],
  });
  const app = await project.open({ clock });
  return { run: await app.waitOut(await app.start('job')), project, requests, served };
}

const keyed = { idempotency_header: 'Idempotency-Key' };

test.each([
  ['a read', { effect: 'read' }, { status: 503 }],
  ['a read', { effect: 'read' }, { status: 429 }],
  ['a read', { effect: 'read' }, 'reset'],
  ['a write', {}, { status: 429 }],
  ['a write whose service drops repeats', keyed, { status: 503 }],
])('%s (%j) rides out 30 seconds of %j, with one request a try', async (_, tool, trouble) => {
  const { run, project, requests, served } = await outage(tool, trouble, 30_000);
  expect(run).toMatchObject({ status: 'completed', outputs: { body: 'up' } });
  expect(served).toHaveLength(1);
  expect(requests.length).toBeLessThan(10);
  expect((await replayRun(project.loadConfig(), run.id)).document.difference).toBeNull();
});

test.each([{ status: 503 }, 'reset'])(
  'a write that may have happened is not sent again: %j',
  async (trouble) => {
    const { run, requests } = await outage({}, trouble, 1000);
    expect([run.status, requests.length]).toEqual(['needs_attention', 1]);
  },
);

test('a write in doubt goes to a person when its outage lasts, and every try had one key', async () => {
  const { run, requests } = await outage(keyed, { status: 503 }, HOUR);
  expect(run.status).toBe('needs_attention');
  expect(new Set(requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(1);
});

test('a database that refuses connections is waited for, and a missing file is not', async () => {
  const { url, close } = await fakeService({});
  await close();
  const databases = {
    down: { url: url.replace('http://', 'postgres://me@') + '/shop' },
    missing: { url: 'sqlite:./missing.db' },
  };
  const reading = (database) => ({
    steps: [{ id: 'a', action: 'database_query', database, query: 'SELECT 1' }],
  });
  const skills = { down: reading('down'), missing: reading('missing') };
  const app = await makeProject({ config: { databases }, skills }).open({ clock: jumpingClock() });
  expect((await app.run('down')).delays).toMatchObject([
    { reason: 'the database "down" cannot be reached' },
  ]);
  expect((await app.run('missing')).status).toBe('failed');
});

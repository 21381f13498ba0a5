// One process loses its link to PostgreSQL, which stays up for the others.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { Reloader } from '../../src/app/reload.js';
import { readEnvironment } from '../../src/catalog/index.js';
import { startWorkspace } from '../slack/workspace.js';
import { eventually } from '../support/cli.js';
import { allow, spyTool } from '../support/fakes.js';
import { newPostgresState } from '../support/postgres-state.js';
import { makeProject, onCleanup } from '../support/project.js';

/** A new database, and a way to it through a relay that can be cut. */
async function linkToNewState() {
  const database = newPostgresState();
  onCleanup(database.drop);
  const url = new URL(database.url);
  const port = Number(url.port);
  const sockets: Socket[] = [];
  let isUp = true;
  const relay = createServer((near) => {
    if (!isUp) return void near.destroy();
    const far = connect(port, url.hostname);
    sockets.push(...[near, far].map((socket) => socket.on('error', () => {})));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, url.hostname), 'listening');
  const cut = () => {
    isUp = false;
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  onCleanup(() => (cut(), relay.close()));
  url.port = String((relay.address() as AddressInfo).port);
  return { url: url.href, direct: database.url, cut, mend: () => (isUp = true) };
}

const skills = { job: { steps: [{ id: 'a', action: 'work' }] } };

test('its write under way is aborted before another process takes the run', async () => {
  const link = await linkToNewState();
  const project = makeProject({ config: { state: link.url }, skills, policies: [allow('work')] });
  const seen = [];
  const work = spyTool('work', {
    effect: 'write',
    recover: async () => (seen.push('taken over'), 'absent'),
    async answer(_input, { signal }, call) {
      if (call > 1) return { value: 1 };
      link.cut();
      await once(signal, 'abort');
      seen.push('aborted');
      throw signal.reason;
    },
  });
  const cutOff = await project.open({ tools: [work] });
  project.writeConfig({ state: link.direct });
  const other = await project.open({ tools: [work] });
  const { id } = await cutOff.start('job', { actor: { id: 'UMEMBER', via: 'api' } });
  cutOff.worker.serve();
  await eventually(() => work.calls.length > 0);
  other.worker.serve();
  await eventually(async () => (await other.runs.view(id)).status === 'completed');
  expect(seen).toEqual(['aborted', 'taken over']);
});

test('a tool that reads the state just then does not fail its run', async () => {
  const link = await linkToNewState();
  const work = spyTool('work', {
    async answer(_input, context, call) {
      if (call === 1) link.cut();
      await context.pastRuns().finally(link.mend);
      return { value: 1 };
    },
  });
  const app = await makeProject({ config: { state: link.url }, skills }).open({ tools: [work] });
  expect([(await app.run('job')).status, work.calls.length]).toEqual(['completed', 2]);
});

test('an edit that takes a role away is loaded when the link is back', async () => {
  const link = await linkToNewState();
  const project = makeProject({ config: { state: link.url }, skills });
  const { app, start } = await project.open({ tools: [spyTool('work')] });
  const env = readEnvironment(project.folder, {});
  const reloader = await Reloader.from({ config: app.config, env }, {});
  onCleanup(() => reloader.stop());
  const reports = [];
  const reload = (settings) => app.reload(settings).finally(() => attempts++);
  let attempts = 0;
  reloader.follow({ app, reload }, (report) => reports.push(report));

  link.cut();
  project.writeConfig({ roles: { member: ['UOTHER'] } });
  await eventually(() => attempts >= 2);
  link.mend();
  expect(await eventually(() => reports[0])).toMatchObject({ worthTelling: [] });
  await expect(start('job')).rejects.toMatchObject({ code: 'denied' });
});

test('the bot still stops', async () => {
  const link = await linkToNewState();
  const { bot, errors } = await startWorkspace({ skills: {}, config: { state: link.url } });
  link.cut();
  await expect(bot().stop(1000)).resolves.toBeUndefined();
  // It logs the outage.
  errors.length = 0;
});

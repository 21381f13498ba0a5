import { once } from 'node:events';
import { mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { root } from '../support/cli.js';
import { HOUR } from '../support/fakes.js';
import { makeProject, onCleanup } from '../support/project.js';
import { listCommands, startCommands } from './commands.js';
import { expectGolden, fixture } from './golden.js';
import { mapText, placeholders, shortenText } from './normalize.js';
import { fixtureProject, SUMMARY } from './projects.js';

/** These take `--json`, as every command does, and print no document. */
const WITHOUT_JSON = ['start', 'playground', 'mcp'];

const commands = startCommands();
afterAll(commands.stop);
beforeEach(() => void commands.rewind());

/** Answers as OpenAI's chat API does. */
async function startModel() {
  const server = createServer((request, response) => {
    const choices = [{ message: { role: 'assistant', content: SUMMARY }, finish_reason: 'stop' }];
    const usage = { prompt_tokens: 200, completion_tokens: 20 };
    request.resume().on('end', () => {
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ choices, usage }));
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanup(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function openShop() {
  const url = await startModel();
  const model = { provider: 'openai', model: 'small', api_key: 'not-a-real-key', base_url: url };
  const config = {
    timezone: 'Asia/Seoul',
    models: { default: { ...model, price: { input: 10, output: 50 } } },
    autonomy: { min_decisions: 1 },
  };
  return shellIn(fixtureProject('shop', { config }), url);
}

/** Runs commands with `--json` in a project. `expectJson` also compares one with `cli/<name>.json`. */
function shellIn(project, modelUrl = '<none>') {
  const folder = realpathSync(project.folder);
  const [runId, head] = [placeholders('run'), placeholders('head')];
  const runIds = new Set();
  const tidy = (text) =>
    [...runIds]
      .reduce((sofar, id) => sofar.replaceAll(id, runId), text)
      .replaceAll(folder, '<project>')
      .replaceAll(root, '<package>/')
      .replaceAll(modelUrl, '<model>')
      // The log's head covers random ids and salts.
      .replace(/^\d+:[0-9a-f]{64}$/, head);

  const run = async (line) => {
    const { code, stdout, stderr } = await commands.run(folder, [...line.split(' '), '--json']);
    if (!stdout) throw new Error(`"${line}" printed no document:\n${stderr}`);
    const json = JSON.parse(stdout);
    if (json.run_id) runIds.add(json.run_id);
    return { code, json };
  };
  const expectJson = async (name, line, adjust = (json) => json) => {
    const { code, json } = await run(line);
    expectGolden(
      `cli/${name}`,
      mapText({ command: line, exit_code: code, json: adjust(json) }, tidy),
    );
    return json;
  };
  return { project, run: async (line) => (await run(line)).json, expectJson };
}

/** Pins only the type of these fields, which depend on how the state is stored. */
function typesOf(...names) {
  return (json) => ({
    ...json,
    ...Object.fromEntries(names.map((name) => [name, `<${typeof json[name]}>`])),
  });
}

test('starting a project', async () => {
  const project = makeProject();
  mkdirSync(project.path('empty'));
  const { expectJson } = shellIn({ folder: project.path('empty') });
  await expectJson('init', 'init');
  await expectJson('new', 'new greet');
  await expectJson('sample-data', 'sample-data');
});

test("reading a project's files", async () => {
  const { project, expectJson } = await openShop();
  await expectJson('list', 'list');
  await expectJson('tools-list', 'tools list', (tools) =>
    tools.map((tool) =>
      ['csv_export', 'file_delete'].includes(tool.name) ? tool : `${tool.name} ${tool.effect}`,
    ),
  );
  await expectJson('validate', 'validate');
  await expectJson('test', 'test');
  await expectJson('manifest', 'manifest', (json) => ({ ...json, link: shortenText(json.link) }));
  await expectJson('trigger-test', 'trigger test alert.json');
  await expectJson('doctor', 'doctor');

  project.writeSkill('broken', { steps: [{ id: 'say', action: 'rendre' }] });
  await expectJson('validate.errors', 'validate');
  const depot = { command: process.execPath, args: ['mcp-server.cjs'] };
  project.writeConfig({ mcp: { depot: { ...depot, tools: { stock: { effect: 'read' } } } } });
  await expectJson('tools-snapshot', 'tools snapshot');
  project.writeConfig({ timezone: 'Nowhere' });
  await expectJson('list.bad-config', 'list');
});

test('runs, and what is then reported of them', async () => {
  const { run, expectJson } = await openShop();
  const { run_id: report } = await expectJson('run', 'run report --as UMEMBER -i region=asia');
  await expectJson('run.bad-input', 'run report --as UMEMBER -i region=mars');
  await expectJson('run.no-role', 'run report --as UNOBODY -i region=asia');
  await expectJson('run.denied', 'run refund --as UMEMBER -i amount=5000');
  await expectJson('run.dry', 'run refund --as UMEMBER -i amount=20 --dry-run');
  const refund = await expectJson('run.waiting', 'run refund --as UMEMBER -i amount=20');
  await expectJson('approvals-list', 'approvals list');
  await expectJson('approvals-approve', `approvals approve ${refund.approval_id} --as UADMIN1`);
  await expectJson(
    'approvals-approve.twice',
    `approvals approve ${refund.approval_id} --as UADMIN2`,
  );

  await expectJson('runs-list', 'runs list --skill refund --limit 2');
  await expectJson('runs-show', `runs show ${report}`);
  await expectJson('runs-show.missing', 'runs show nothing');
  await expectJson('runs-replay', `runs replay ${report}`);
  await expectJson('policy-simulate', 'policy simulate --policies stricter.yaml');
  await expectJson('audit-show', `audit show ${refund.run_id}`);
  await expectJson('audit-search', 'audit search --status denied');
  await expectJson('audit-export', 'audit export --table orders');
  await expectJson('audit-verify', 'audit verify', typesOf('events', 'unsigned_events'));
  await expectJson('insights-summary', 'insights');
  await expectJson('insights-usage', 'insights usage --by skill');
  await expectJson('insights-promote', 'insights promote refund pay --as UADMIN1');
  await expectJson('insights-autonomy', 'insights autonomy');
  await expectJson('insights-demote', 'insights demote refund pay --as UADMIN1');

  await run('run later --as UMEMBER');
  await expectJson('backup', 'backup copy.db', typesOf('bytes', 'format'));
  await expectJson('restore', 'restore copy.db --unfinished cancel');
  await expectJson('migrate.bad-url', 'migrate --to elsewhere');
  commands.skip(24 * 400 * HOUR);
  await expectJson('insights-unused', 'insights unused');
  await expectJson('prune', 'prune', typesOf('bytes'));
});

test('decisions, waits and pauses', async () => {
  const { run, expectJson } = await openShop();
  const refund = await run('run refund --as UMEMBER -i amount=20');
  await expectJson(
    'approvals-reject',
    `approvals reject ${refund.approval_id} --as UADMIN1 --reason Paid`,
  );
  const note = await run('run note --as UMEMBER');
  const revised = await expectJson(
    'approvals-revise',
    `approvals revise ${note.approval_id} --as UMEMBER --feedback Shorter`,
  );
  await expectJson('approvals-send', `approvals send ${revised.approval_id} --as UMEMBER`);
  const other = await run('run note --as UMEMBER');
  await expectJson('approvals-discard', `approvals discard ${other.approval_id} --as UMEMBER`);

  const [first, second] = [
    await run('run later --as UMEMBER'),
    await run('run later --as UMEMBER'),
  ];
  await expectJson('runs-cancel', `runs cancel ${first.run_id} --as UMEMBER`);
  commands.skip(HOUR);
  await expectJson('runs-resume', `runs resume ${second.run_id}`);

  await expectJson('pause', 'pause note --as UADMIN1 --reason Maintenance');
  await expectJson('pauses', 'pauses');
  await expectJson('run.paused', 'run note --as UMEMBER');
  await run('pause later --as UADMIN2');
  await expectJson('resume', 'resume note --as UADMIN1');
});

// Last, so that a rewrite has made the files by now.
test('every command has a golden', async () => {
  const pinned = readdirSync(fixture('expected/cli')).map((file) => file.split('.')[0]);
  const all = await listCommands(commands);
  expect(all).toEqual(expect.arrayContaining([...WITHOUT_JSON, 'runs list']));
  const wanted = all.filter((name) => !WITHOUT_JSON.includes(name));
  expect(wanted.filter((name) => !pinned.includes(name.replaceAll(' ', '-')))).toEqual([]);
});

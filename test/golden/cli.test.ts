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
const WITHOUT_JSON = ['start', 'playground', 'mcp', 'sample-data'];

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

/** Runs commands with `--json` in a project. `pin` also compares one with `cli/<name>.json`. */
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
  const pin = async (name, line, adjust = (json) => json) => {
    const { code, json } = await run(line);
    expectGolden(
      `cli/${name}`,
      mapText({ command: line, exit_code: code, json: adjust(json) }, tidy),
    );
    return json;
  };
  return { project, run: async (line) => (await run(line)).json, pin };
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
  const { pin } = shellIn({ folder: project.path('empty') });
  await pin('init', 'init');
  await pin('new', 'new greet');
});

test("reading a project's files", async () => {
  const { project, pin } = await openShop();
  await pin('list', 'list');
  await pin('tools-list', 'tools list', (tools) =>
    tools.map((tool) =>
      ['csv_export', 'file_delete'].includes(tool.name) ? tool : `${tool.name} ${tool.effect}`,
    ),
  );
  await pin('validate', 'validate');
  await pin('test', 'test');
  await pin('manifest', 'manifest', (json) => ({ ...json, link: shortenText(json.link) }));
  await pin('trigger-test', 'trigger test alert.json');
  await pin('doctor', 'doctor');

  project.writeSkill('broken', { steps: [{ id: 'say', action: 'rendre' }] });
  await pin('validate.errors', 'validate');
  const depot = { command: process.execPath, args: ['mcp-server.cjs'] };
  project.writeConfig({ mcp: { depot: { ...depot, tools: { stock: { effect: 'read' } } } } });
  await pin('tools-snapshot', 'tools snapshot');
  project.writeConfig({ timezone: 'Nowhere' });
  await pin('list.bad-config', 'list');
});

test('runs, and what is then reported of them', async () => {
  const { run, pin } = await openShop();
  const { run_id: report } = await pin('run', 'run report --as UMEMBER -i region=asia');
  await pin('run.bad-input', 'run report --as UMEMBER -i region=mars');
  await pin('run.no-role', 'run report --as UNOBODY -i region=asia');
  await pin('run.denied', 'run refund --as UMEMBER -i amount=5000');
  await pin('run.dry', 'run refund --as UMEMBER -i amount=20 --dry-run');
  const refund = await pin('run.waiting', 'run refund --as UMEMBER -i amount=20');
  await pin('approvals-list', 'approvals list');
  await pin('approvals-approve', `approvals approve ${refund.approval_id} --as UADMIN1`);
  await pin('approvals-approve.twice', `approvals approve ${refund.approval_id} --as UADMIN2`);

  await pin('runs-list', 'runs list --skill refund --limit 2');
  await pin('runs-show', `runs show ${report}`);
  await pin('runs-show.missing', 'runs show nothing');
  await pin('runs-replay', `runs replay ${report}`);
  await pin('policy-simulate', 'policy simulate --policies stricter.yaml');
  await pin('audit-show', `audit show ${refund.run_id}`);
  await pin('audit-search', 'audit search --status denied');
  await pin('audit-export', 'audit export --table orders');
  await pin('audit-verify', 'audit verify', typesOf('events', 'unsigned_events'));
  await pin('insights-summary', 'insights');
  await pin('insights-usage', 'insights usage --by skill');
  await pin('insights-unused', 'insights unused');
  await pin('insights-promote', 'insights promote refund pay --as UADMIN1');
  await pin('insights-autonomy', 'insights autonomy');
  await pin('insights-demote', 'insights demote refund pay --as UADMIN1');

  await run('run later --as UMEMBER');
  await pin('backup', 'backup copy.db', typesOf('bytes', 'format'));
  await pin('restore', 'restore copy.db --unfinished cancel');
  await pin('migrate.bad-url', 'migrate --to elsewhere');
  commands.skip(24 * 400 * HOUR);
  await pin('prune', 'prune', typesOf('bytes'));
});

test('decisions, waits and pauses', async () => {
  const { run, pin } = await openShop();
  const refund = await run('run refund --as UMEMBER -i amount=20');
  await pin(
    'approvals-reject',
    `approvals reject ${refund.approval_id} --as UADMIN1 --reason Paid`,
  );
  const note = await run('run note --as UMEMBER');
  const revised = await pin(
    'approvals-revise',
    `approvals revise ${note.approval_id} --as UMEMBER --feedback Shorter`,
  );
  await pin('approvals-send', `approvals send ${revised.approval_id} --as UMEMBER`);
  const other = await run('run note --as UMEMBER');
  await pin('approvals-discard', `approvals discard ${other.approval_id} --as UMEMBER`);

  const [first, second] = [
    await run('run later --as UMEMBER'),
    await run('run later --as UMEMBER'),
  ];
  await pin('runs-cancel', `runs cancel ${first.run_id} --as UMEMBER`);
  commands.skip(HOUR);
  await pin('runs-resume', `runs resume ${second.run_id}`);

  await pin('pause', 'pause note --as UADMIN1 --reason Maintenance');
  await pin('pauses', 'pauses');
  await pin('run.paused', 'run note --as UMEMBER');
  await pin('resume', 'resume note --as UADMIN1');
});

// Last, so that a rewrite has made the files by now.
test('every command has a golden', async () => {
  const pinned = readdirSync(fixture('expected/cli')).map((file) => file.split('.')[0]);
  const all = await listCommands(commands);
  expect(all).toEqual(expect.arrayContaining([...WITHOUT_JSON, 'runs list']));
  const wanted = all.filter((name) => !WITHOUT_JSON.includes(name));
  expect(wanted.filter((name) => !pinned.includes(name.replaceAll(' ', '-')))).toEqual([]);
});

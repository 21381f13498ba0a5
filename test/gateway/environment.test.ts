import { root, skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const KEY_FILE = 'first-line-of-the-key\nsecond-line-of-the-key';
const hidden = {
  CRM_LOGIN: 'plum orchard "lantern"',
  HOOK_URL: 'https://hooks.example.com/in/quiet-river',
  DOOR_CODE: '48213377',
  SIGNER: KEY_FILE,
  ACCOUNT: '{"owner": "marmalade-sky"}',
  CARD_PIN: '4821',
};
const harmless = {
  TZ: 'America/New_York',
  DEBUG: '1',
  VERBOSE: 'enabled',
  AWS_REGION: 'eu-west-1',
  DEPLOY_ENV: 'production',
  API_URL: 'https://api.example.com',
  ROWS: '/var/data/rows.json',
};
const LEAK = /plum|quiet-river|4821|line-of-the-key|marmalade/;

async function runScript(source, env) {
  const project = makeProject({
    skills: {
      job: {
        steps: [
          {
            id: 'go',
            action: 'run_script',
            script: 'go.mjs',
            effect: 'read',
            env,
            outputs: ['out'],
          },
        ],
      },
    },
    files: { 'skills/job/go.mjs': `const { env } = process;\n${source}` },
  });
  const app = await project.open({ env: { ...hidden, ...harmless } });
  const run = await app.run('job');
  const events = await app.store.runs.events(run.id);
  return { run, stored: JSON.stringify([run, events], withoutIds) };
}

// Hashes, ids and times are made of digits too.
const withoutIds = (_, value) =>
  typeof value === 'number' || /^[\da-f]{64}$/.test(value) ? undefined : value;

test("what a script inherits is redacted from its output, and the bot's plain settings are not", async () => {
  const names = Object.keys({ ...hidden, ...harmless });
  const { run } = await runScript(
    `console.log(JSON.stringify({
      values: ${JSON.stringify(names)}.map((name) => env[name]),
      sentence: 'Signed in as ' + env.CRM_LOGIN + ', 1 of 14821 in production.',
      parsed: [Number(env.DOOR_CODE), JSON.parse(env.ACCOUNT), 1],
    }))`,
    [...names, 'PATH', 'UNSET'],
  );
  expect(run.outputs.out).toEqual({
    values: [...Object.values(hidden).map(() => '[secret]'), ...Object.values(harmless)],
    sentence: 'Signed in as [secret], 1 of 14821 in production.',
    parsed: ['[secret]', '[secret]', 1],
  });
});

test.each(['CRM_LOGIN', 'SIGNER'])('%s is redacted from its error too', async (name) => {
  const { run, stored } = await runScript(
    `console.error('Refused: ' + env.${name}); process.exit(1)`,
    [name],
  );
  expect(run.error.message).toMatch(/^go.mjs exited with code 1: .*\[secret\]$/);
  expect(stored.replaceAll(run.id, '')).not.toMatch(LEAK);
});

test("a value that the skill gives is redacted under a secret's name, and only there", async () => {
  const { run } = await runScript(
    "console.log(JSON.stringify(env.DB_PASSWORD + ' sorts by ' + env.SORT_KEY))",
    { DB_PASSWORD: 'plum-orchard', SORT_KEY: 'customer' },
  );
  expect(run.outputs.out).toBe('[secret] sorts by customer');
});

test("what an MCP server on stdio gets from the bot's environment is redacted from its answers", async () => {
  const server = `${root}node_modules/@modelcontextprotocol/server-everything/dist/index.js`;
  const env = { CRM_LOGIN: '${CRM_LOGIN}', TZ: '${TZ}', GREETING: 'written in the config' };
  const project = makeProject({
    config: {
      mcp: {
        demo: {
          command: process.execPath,
          args: [server],
          env,
          tools: { 'get-env': { effect: 'read' } },
        },
      },
    },
    skills: { job: { steps: [{ id: 'call', action: 'demo_get_env', outputs: ['text'] }] } },
    files: { '.env': `CRM_LOGIN=plum-orchard\nTZ=America/New_York\n` },
  });
  expect(await skillrail(project, 'tools snapshot')).toMatchObject({ code: 0 });
  const { json } = await skillrail(project, 'run job --as UMEMBER --json');
  expect(JSON.parse(json.outputs.text)).toMatchObject({
    CRM_LOGIN: '[secret]',
    TZ: expect.not.stringContaining('secret'),
    GREETING: 'written in the config',
  });
});

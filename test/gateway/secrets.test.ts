import { readFileSync } from 'node:fs';
import { allow, spyModel, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';
import { fake } from './masking/corpus/fakes.js';

test.each([
  ['configured', 'correct-horse-battery'],
  ['detectable', fake.github],
])('a %s secret reaches no model, post or record, however it gets into a run', async (_, key) => {
  const posts = [];
  const { models, requests } = spyModel();
  const tools = [
    spyTool('leaky', { answer: () => ({ value: { [key]: `key ${key}` } }) }),
    spyTool('broken', { answer: () => Promise.reject(new Error(`Bad key ${key}`)) }),
  ];
  const text = `{{inputs.note}} {{found}} {{"${key.slice(0, 2)}" + "${key.slice(2)}"}}`;
  const steps = [
    { id: 'a', action: 'leaky', outputs: ['found'] },
    { id: 'b', action: 'broken', on_error: 'continue' },
    { id: 'c', action: 'ai_generate', prompt: text, max_tokens: 100 },
    { id: 'd', action: 'slack_send_message', channel: '#general', text },
    { id: 'e', action: 'render', template: text },
  ];
  const config = {
    models: {
      default: { provider: 'anthropic', model: 'claude-sonnet-5-5', api_key: '${API_KEY}' },
    },
  };
  const project = makeProject({ config, skills: { job: { inputs: [{ name: 'note' }], steps } } });
  const chat = () => ({
    send: async (_run, _key, post) => (posts.push(post), { channel: 'C1', id: '1', sent: true }),
  });
  const app = await project.open({
    env: { API_KEY: 'correct-horse-battery' },
    tools,
    models,
    chat,
  });
  const run = await app.run('job', { inputs: { note: `use ${key}` } });
  await app.close();

  const redacted = 'use [secret] {"[secret]":"key [secret]"} [secret]';
  expect([requests[0].prompt, posts[0].text, run.reply[0].value]).toEqual([
    'use [secret] {"[secret]":"key [secret]"} <SECRET_1>',
    redacted,
    redacted,
  ]);
  expect(readFileSync(project.path('data/skillrail.db'), 'latin1')).not.toContain(key);
});

describe('a write', () => {
  async function runWrite(skill, { inputs, policies } = {}) {
    const save = spyTool('save', { effect: 'write' });
    const project = makeProject({
      policies,
      skills: { job: { inputs: [{ name: 'note', default: '' }], ...skill } },
    });
    const app = await project.open({ tools: [save] });
    return { run: await app.run('job', { inputs }), saved: save.calls };
  }
  const saving = (value, id = 'save') => ({ id, action: 'save', inputs: { value } });
  const policies = [allow('save')];

  test('is refused rather than put the marker where someone typed a secret', async () => {
    const inputs = { note: `password=${fake.password}` };
    const { run, saved } = await runWrite(
      { steps: [saving('{{inputs.note}}')] },
      { inputs, policies },
    );
    expect([run.status, saved]).toEqual(['denied', []]);
    expect(run.error.message).toContain('"note" looks like a secret');
  });

  test('goes ahead when it does not use that input', async () => {
    const inputs = { note: `password=${fake.password}` };
    const { saved } = await runWrite({ steps: [saving('done')] }, { inputs, policies });
    expect(saved).toEqual(['done']);
  });

  test.each([
    ['its own', { steps: [saving({ password: '{{inputs.note}}' })] }],
    [
      'those of a finally step',
      { steps: [saving('a')], finally: [saving({ password: 'b' }, 'undo')] },
    ],
  ])('is never put to a person when arguments hold a secret: %s', async (_, skill) => {
    const { run, saved } = await runWrite(skill, { inputs: { note: 'sunflower' } });
    expect([run.status, run.requests, saved]).toEqual(['denied', [], []]);
    expect(run.error.message).toContain('nobody can be shown the exact call');
  });

  test('that a rule allows sends such arguments unchanged', async () => {
    const { saved } = await runWrite({ steps: [saving({ password: 'sunflower' })] }, { policies });
    expect(saved).toEqual([{ password: 'sunflower' }]);
  });

  test('never copies the marker into a database', async () => {
    const steps = [
      { id: 'read', action: 'database_query', query: 'SELECT * FROM users', outputs: ['rows'] },
      {
        id: 'copy',
        action: 'database_insert',
        database: 'production',
        table: 'users',
        rows: '{{rows}}',
      },
    ];
    const project = makeProject({
      sql: "CREATE TABLE users (password); INSERT INTO users VALUES ('sunflower')",
      policies: [allow('database_insert')],
      skills: { job: { steps } },
    });
    const run = await (await project.open()).run('job');
    expect(run.error.message).toContain('the database would get [secret]');
    expect(project.query('SELECT * FROM users')).toEqual([{ password: 'sunflower' }]);
  });

  test('does not put the marker in place of a secret in a file that it edits', async () => {
    const settings = 'port: 80\npassword: sunflower-77\n';
    const steps = [
      { id: 'read', action: 'file_read', path: 'app.yml', outputs: ['text'] },
      {
        id: 'save',
        action: 'file_write',
        path: 'app.yml',
        content: '{{text | replace("80", "81")}}',
      },
    ];
    const project = makeProject({
      config: { files: './files' },
      files: { 'files/app.yml': settings },
      policies: [allow('file_write')],
      skills: { job: { steps } },
    });
    const run = await (await project.open()).run('job');
    expect(run.error?.message).toContain('file_write would write [secret]');
    expect(readFileSync(project.path('files/app.yml'), 'utf8')).toBe(settings);
  });
});

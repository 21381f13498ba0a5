import { readFileSync } from 'node:fs';
import { spyModel, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

const KEY = 'correct-horse-battery';

test('a configured secret reaches no model, post or record, however it gets into a run', async () => {
  const posts = [];
  const { models, requests } = spyModel();
  const tools = [
    spyTool('leaky', { answer: () => ({ value: { [KEY]: `key ${KEY}` } }) }),
    spyTool('broken', { answer: () => Promise.reject(new Error(`Bad key ${KEY}`)) }),
  ];
  const text = `{{inputs.note}} {{found}} {{"correct-horse" + "-battery"}}`;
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
  const app = await project.open({ env: { API_KEY: KEY }, tools, models, chat });
  const run = await app.run('job', { inputs: { note: `use ${KEY}` } });
  await app.close();

  const redacted = 'use [secret] {"[secret]":"key [secret]"} [secret]';
  expect([requests[0].prompt, posts[0].text, run.reply[0].value]).toEqual([
    redacted,
    redacted,
    redacted,
  ]);
  expect(readFileSync(project.path('data/skillrail.db'), 'latin1')).not.toContain(KEY);
});

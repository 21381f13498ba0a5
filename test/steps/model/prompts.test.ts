import { spyModel, spyTool } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';

async function ask(step, values, { answer, files } = {}) {
  const { models, requests } = spyModel(answer);
  const steps = [
    ...Object.entries(values).map(([name, value]) => ({
      id: `get_${name}`,
      action: 'echo',
      value,
      outputs: [name],
    })),
    { id: 'ask', action: 'ai_analyze', max_tokens: 200, ...step },
  ];
  const app = await makeProject({ skills: { job: { steps } }, files }).open({
    models,
    tools: [spyTool('echo')],
  });
  return { run: await app.run('job'), prompt: requests[0]?.prompt };
}

test('a model sees its prompt and what is included, each once, and nothing else', async () => {
  const context = {
    include: ['steps.printed', 'steps.included', 'steps.excluded', 'notes.md'],
    exclude: ['steps.excluded'],
  };
  const values = { printed: 'ALPHA', included: 'BRAVO', excluded: 'CHARLIE', unnamed: 'DELTA' };
  const { prompt } = await ask({ prompt: 'Explain {{printed}}', context }, values, {
    files: { 'skills/job/notes.md': 'ECHO' },
  });
  expect(prompt.match(/[A-Z]{4,}/g)).toEqual(['BRAVO', 'ECHO', 'ALPHA']);
});

test('over max_tokens, long values are cut with a note, and the instructions stay', async () => {
  const step = {
    prompt: 'Service {{name}}. Logs: {{logs}}\nAnswer briefly.',
    context: { include: ['steps.metrics'], max_tokens: 500 },
  };
  const { prompt, run } = await ask(step, {
    name: 'checkout',
    logs: '오류 '.repeat(5000),
    metrics: 'm'.repeat(5000),
  });
  expect(Buffer.byteLength(prompt)).toBeLessThanOrEqual(500);
  expect(prompt).toMatch(
    /m{100} \[…cut here.*Service checkout\. Logs: (오류 ){15}.*cut here.*\nAnswer briefly\.$/s,
  );
  expect(run.steps.at(-1).fact).toContain('input cut to fit 500 tokens');
});

test.each([
  ['an email', 'kim.minsu@example.org', /kim/],
  ['an address', '10.20.30.40', /10\.2/],
  ['a card number', '4111 1111 1111 1111', /4111/],
  ['a figure', '987654321', /98765/],
])('a cut leaves no part of %s', async (_what, value, part) => {
  const before = '오류 '.repeat(20);
  const note = ' […cut here to fit the context limit]';
  const max_tokens = Buffer.byteLength(before + value + note) - 3;
  const { prompt } = await ask(
    { prompt: '{{logs}}', context: { max_tokens } },
    { logs: `${before}${value} ${before}` },
  );
  expect(prompt).not.toMatch(part);
  expect(prompt).toBe(before + note);
});

test.each([
  ['{"score": 3, "why": "Fine"}', { status: 'completed', outputs: { score: 3, why: 'Fine' } }],
  ['{"score": "three", "why": ""}', { status: 'failed' }],
  ['Three.', { status: 'failed' }],
])('under output_schema, the answer %s gives %j', async (text, expected) => {
  const output_schema = {
    type: 'object',
    properties: { score: { type: 'integer' }, why: { type: 'string' } },
    required: ['score', 'why'],
  };
  const { run } = await ask(
    { prompt: 'Score it', output_schema, outputs: ['score', 'why'] },
    {},
    { answer: () => ({ text }) },
  );
  expect(run).toMatchObject(expected);
});

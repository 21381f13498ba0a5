import { skillrail } from '../../support/cli.js';
import { rule, spyModel } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';
import { shippedProject } from '../../support/shipped.js';

const sql = `CREATE TABLE orders (id INTEGER, note TEXT); INSERT INTO orders VALUES (1, 'a'), (2, 'b');
  CREATE TABLE wages (amount INTEGER)`;
const bounded = {
  action: 'database_query',
  generated_query: '{{written}}',
  allowed_tables: ['orders'],
  max_rows: 1,
};

/** A skill in which `step` can read what a model has `written`. */
function projectWith(step, policies?) {
  const steps = [
    { id: 'write', action: 'ai_generate', prompt: 'Write.', max_tokens: 100, outputs: ['written'] },
    { id: 'use', outputs: ['result'], ...step },
  ];
  return makeProject({ sql, policies, skills: { job: { steps } } });
}

async function runWith(text, project) {
  const app = await project.open({ models: spyModel(() => ({ text })).models });
  return app.run('job');
}

describe('generated_query', () => {
  test('says in the checklist that its result was cut', async () => {
    const run = await runWith('SELECT id FROM orders', projectWith(bounded));
    expect(run.outputs.result).toEqual([{ id: 1 }]);
    expect(run.steps[1].fact).toBe('only the first 1 row');
  });

  test('is what a rule reads as arguments.query', async () => {
    const policies = [rule('no-notes', 'database_query', 'DENY', '"note" in arguments.query')];
    const project = projectWith(bounded, policies);
    expect((await runWith('SELECT id FROM orders', project)).status).toBe('completed');
    expect((await runWith('SELECT note FROM orders', project)).error.message).toContain(
      'Because of no-notes',
    );
  });

  test.each(['DELETE FROM orders', 'SELECT amount FROM wages'])(
    '%s ends the run whatever on_error says, and is audited',
    async (query) => {
      const project = projectWith({ ...bounded, on_error: 'continue' });
      const run = await runWith(query, project);
      expect(run.status).toBe('denied');
      expect(project.query('SELECT id FROM orders')).toHaveLength(2);
      const { json } = await skillrail(project, `audit show ${run.id} --json`);
      expect(json.steps[1]).toMatchObject({
        arguments: { generated_query: query },
        result: { status: 'refused', error: { code: 'denied' } },
      });
    },
  );

  test.each([
    [{ allowed_tables: undefined }, 'needs "allowed_tables" with "generated_query"'],
    [{ max_rows: undefined }, 'needs "max_rows" with "generated_query"'],
    [{ allowed_tables: ['orders', '{{written}}'] }, '"allowed_tables" bounds the call'],
    [{ max_rows: '{{written}}' }, '"max_rows" bounds the call'],
    [{ query: 'SELECT 1' }, 'and not both'],
    [{ query: 'SELECT 1', generated_query: undefined }, 'only with "generated_query"'],
  ])('does not load with %p', async (change, message) => {
    const step = JSON.parse(JSON.stringify({ ...bounded, ...change }));
    await expect(projectWith(step).open()).rejects.toThrow(message);
  });
});

describe("a model's text is never run", () => {
  test.each(['{{written}}', 'SELECT * FROM {{written}}'])('the query %s does not load', (query) =>
    expect(projectWith({ action: 'database_query', query }).open()).rejects.toThrow(
      'always sent as data',
    ),
  );

  test.each([
    ["SELECT id FROM orders WHERE note = '{{written}}'", "' OR 1=1 --", []],
    ['SELECT ({{written}}) AS x', 'SELECT 6 * 7', [{ x: 'SELECT 6 * 7' }]],
  ])('in %s it is a value', async (query, text, rows) => {
    const run = await runWith(text, projectWith({ action: 'database_query', query }));
    expect(run.outputs.result).toEqual(rows);
  });

  const code = (language, source) =>
    projectWith({ action: 'execute_code', language, code: source });

  test.each([
    ['python', 'return {{written}}', '6 * 7'],
    ['python', 'return f"{{written}}"', '{6 * 7}'],
    ['javascript', 'return {{written}}', '6 * 7'],
    ['javascript', 'return `{{written}}`', '${6 * 7}'],
  ])('in %s, %s gives it back', async (language, source, text) => {
    expect((await runWith(text, code(language, source))).outputs.result).toBe(text);
  });

  test.each([
    ['python', 'return eval({{written}})', /eval/],
    ['python', 'exec({{written}})', /exec/],
    ['javascript', 'return eval({{written}})', /cannot be run as code/],
    ['javascript', 'return new Function({{written}})()', /cannot be run as code/],
    ['javascript', 'return (() => {}).constructor({{written}})()', /cannot be run as code/],
    ['javascript', '(function* () {}).constructor({{written}})().next()', /cannot be run as code/],
    ['javascript', '(async () => {}).constructor({{written}})()', /cannot be run as code/],
  ])('in %s, %s fails', async (language, source, reason) => {
    const run = await runWith('6 * 7', code(language, source));
    expect(run).toMatchObject({
      status: 'failed',
      error: { message: expect.stringMatching(reason) },
    });
  });
});

test('/ask-data answers from the sample data, and shows its query', async () => {
  const query = 'SELECT COUNT(*) AS customers\nFROM customers';
  const answers = [JSON.stringify({ sql: query, note: '' }), 'There are 120 customers.'];
  const { model, models, requests } = spyModel((_, call) => ({ text: answers[call - 1] }));
  model.price = async () => 1;
  const app = await shippedProject().open({ models });
  const inputs = { question: 'How many customers are there?' };
  const run = await app.run('ask-data', { as: 'sales@example.com', inputs });
  expect(requests[0].prompt).toContain('signed_up_on');
  expect(run.outputs.answer).toMatch(
    /^There are 120 customers\..*\| 120 \|.*\n {4}FROM customers/s,
  );
});

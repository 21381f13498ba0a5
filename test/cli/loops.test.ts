import { skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const halve = {
  id: 'halve',
  action: 'execute_code',
  language: 'javascript',
  for_each: [2, 4, 5, 8],
  code: 'if (item % 2) throw new Error("odd"); return item / 2',
  on_error: 'continue',
  outputs: ['halves'],
};
const tell = (template) => ({ id: 'tell', action: 'render', template, outputs: ['text'] });
const withSteps = (...steps) => makeProject({ skills: { job: { steps } } });

test('run, runs show and runs list say that an item failed', async () => {
  const project = withSteps(halve);
  const ran = await skillrail(project, 'run job --as UMEMBER');
  expect(ran.stderr).toMatch(/✗ halve +\(3 of 4 done/);
  expect(ran.stdout).toMatch(/Step "halve": Item 3 \(5\): .*odd/);
  const [, id] = /Run (\w+): completed with 1 failed item/.exec(ran.stdout);

  expect((await skillrail(project, `runs show ${id}`)).stdout).toMatch(/✗ halve +\(3 of 4 done/);
  expect((await skillrail(project, 'runs list')).stdout).toContain('completed with 1 failed item');
  expect((await skillrail(project, `runs show ${id} --json`)).json).toMatchObject({
    status: 'completed',
    failed_items: 1,
    outputs: { halves: [1, 2, null, 4] },
    steps: [{ items: { total: 4, done: 3, failed: [3], written: [], in_doubt: [] } }],
  });
});

test.each([
  [halve, 'steps.halve.items[0].status', undefined],
  [halve, 'steps.halve.item', 'Did you mean "items"?'],
  [{ ...halve, for_each: undefined, code: '1' }, 'steps.halve.items', 'declares no output "items"'],
])('validate knows the items of a loop: %#', async (step, reference, problem) => {
  const { code, stdout, stderr } = await skillrail(
    withSteps(step, tell(`{{ ${reference} }}`)),
    'validate',
  );
  expect(code === 0).toBe(!problem);
  expect(stdout + stderr).toContain(problem ?? '0 errors');
});

test('tests.yaml can expect the items', async () => {
  const project = withSteps(halve);
  const expecting = (name, status) => ({
    name,
    user: { roles: ['member'] },
    expect: {
      status: 'completed',
      steps: { halve: { items: [{ output: { halves: 1 } }, {}, { item: 5, status }, {}] } },
    },
  });
  const tests = [expecting('right', 'failed'), expecting('wrong', 'done')];
  project.write('skills/job/tests.yaml', { tests });
  const { json } = await skillrail(project, 'test --json');
  expect(json.tests.map(({ failures }) => failures)).toEqual([
    [],
    ['steps.halve.items[2].status\n- "done"\n+ "failed"'],
  ]);
});

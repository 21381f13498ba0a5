import { skillrail } from '../../support/cli.js';
import { rule, spyModel, spyTool } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';

const INVENTED = 'Sales rose 37%.';
const TRUE = 'Sales were $45.2K.';

/** A model that gives `answers` in turn, and then the last one again. */
async function setUp(answers, step = {}, { skill = {}, policies, data = { sales: 45231 } } = {}) {
  const { models, requests } = spyModel((_, call) => ({
    text: answers[call - 1] ?? answers.at(-1),
  }));
  const steps = [
    { id: 'get', action: 'echo', value: data, outputs: ['data'] },
    {
      id: 'ask',
      action: 'ai_generate',
      prompt: 'Sum up {{data}}',
      max_tokens: 100,
      verify: { numbers: true },
      outputs: ['text'],
      ...step,
    },
  ];
  const project = makeProject({ skills: { job: { steps, ...skill } }, policies });
  const open = () => project.open({ models, tools: [spyTool('echo')] });
  const app = await open();
  return { project, app, open, requests, run: await app.run('job') };
}

test('an answer that passes takes one call, and the checklist says what was checked', async () => {
  const verify = { numbers: true, sections: ['Summary', '조치'], max_length: 100 };
  const { run, requests } = await setUp([`## 1. Summary\n${TRUE}\n**조치:** 없음`], { verify });
  expect(requests).toHaveLength(1);
  expect(run.steps[1].fact).toBe('105 tokens, checked 1 figure, 2 sections and length');
});

test.each(['## Actions ##', '### :wrench: Actions', '⚠️ Actions ⚠️', '[Actions]', '【Actions】'])(
  '%s is a heading',
  async (heading) => {
    const { run } = await setUp([`${heading}\nWait.`], { verify: { sections: ['Actions'] } });
    expect(run.status).toBe('completed');
  },
);

test('an invented figure is repaired under its own key, and audited', async () => {
  const { project, run, requests } = await setUp([INVENTED, TRUE]);
  expect(run.outputs.text).toBe(TRUE);
  expect(run.steps[1].fact).toBe('105 tokens, checked 1 figure, repaired once');
  expect(requests[1].prompt).toMatch(/^Sum up .*Sales rose 37%.*states "37%"/s);
  const { json } = await skillrail(project, `audit show ${run.id} --json`);
  expect(json.total_cost_usd).toBe(0.2);
  expect(json.steps.slice(1)).toMatchObject([
    {
      key: 'ask/call',
      result: { status: 'failed', error: { message: expect.stringContaining('"37%"') } },
    },
    { key: 'ask/repair/call', result: { status: 'done' } },
  ]);
});

test('the quoted draft vouches for nothing, and retry buys no more attempts', async () => {
  const { run, requests } = await setUp([INVENTED], { retry: { attempts: 3, delay: 0 } });
  expect(requests).toHaveLength(2);
  expect(run).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('"37%"') },
  });
});

test('a figure that was cut from the prompt was not given', async () => {
  const data = `${'x'.repeat(500)} 45231`;
  const { run } = await setUp([TRUE], { context: { max_tokens: 200 } }, { data });
  expect(run.error.message).toContain('"$45.2K"');
});

test.each([
  [{ sections: ['Risks'] }, 'No risks here.', 'no section "Risks"'],
  [{ max_length: 3 }, '가나다라', '4 characters long, and may be at most 3'],
])('%j refuses %j', async (verify, answer, problem) => {
  expect((await setUp([answer], { verify })).run.error.message).toContain(problem);
});

test('after a failed repair, the fallback says why it was used', async () => {
  const { run } = await setUp([INVENTED], { fallback: 'See the table.' });
  expect(run.outputs.text).toBe(
    "See the table.\n\n_This was written without a model: the model's answer failed its checks, and so did its repair._",
  );
});

describe('a repair that the budget cannot cover is not made', () => {
  const skill = { constraints: { max_cost_usd: 0.15 } };

  test('and the run names the figure', async () => {
    const { run, requests } = await setUp([INVENTED, TRUE], {}, { skill });
    expect(requests).toHaveLength(1);
    expect(run.status).toBe('failed');
    expect(run.error.message).toMatch(/"37%".*could not be repaired/);
  });

  test('and the fallback gives both reasons', async () => {
    const { run } = await setUp([INVENTED, TRUE], { fallback: 'None.' }, { skill });
    expect(run.outputs.text).toMatch(/failed its checks.*budget could not cover/);
  });
});

test.each(['Not JSON', '{"total": "many"}', '{"total": 99}', '{"total": 45231, "why": ["up 9%"]}'])(
  'the structured answer %s is repaired',
  async (first) => {
    const output_schema = { type: 'object', properties: { total: { type: 'integer' } } };
    const { run } = await setUp([first, '{"total": 45231}'], { output_schema });
    expect(run.outputs.text).toEqual({ total: 45231 });
    expect(run.steps[1].fact).toContain('checked format and 1 figure, repaired once');
  },
);

test.each([
  ['its repair', [INVENTED, TRUE]],
  ['its fallback', [INVENTED]],
])("a step's approval also covers %s", async (_, answers) => {
  const { app, run, requests } = await setUp(answers, { approval: {}, fallback: 'None.' });
  const done = await app.answer(run, 'UADMIN1');
  expect([done.status, done.requests.length, requests.length]).toEqual(['completed', 1, 2]);
});

const onRepair = (action) => [
  rule('spend', 'ai_generate', action, 'context.cost_tracker.spent > 0'),
];

test('a policy can hold the repair, and a restart then repeats no call', async () => {
  const policies = onRepair('REQUIRE_APPROVAL');
  const step = { retry: { attempts: 3, delay: 0 } };
  const { app, open, run, requests } = await setUp([INVENTED, TRUE], step, { policies });
  expect([run.status, requests.length]).toEqual(['waiting_approval', 1]);
  await app.close();
  const done = await (await open()).answer(run, 'UADMIN1');
  expect([done.outputs.text, requests.length]).toEqual([TRUE, 2]);
  expect(requests[1].prompt).toContain(INVENTED);
});

test('a fallback does not absorb the denial of a repair', async () => {
  const { run } = await setUp([INVENTED], { fallback: 'None.' }, { policies: onRepair('DENY') });
  expect(run.status).toBe('denied');
});

import { versionOf } from '../../../src/catalog/step-version.js';
import { allSources } from '../../../src/service/sources.js';
import { skillrail } from '../../support/cli.js';
import { spyModel, spyTool } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';
import { asks, withAgent } from '../agent/support.js';

const TEAMS = [
  { team: 'Core', open: 41, open_before: 56, budget: 7310 },
  { team: 'Web', open: 73, open_before: 60, budget: 9120 },
];

/** Runs a skill that reads `data` as `rows`, and then has `steps`. The model gives `answers` in turn. */
async function setUp(answers, steps, { data = TEAMS, skill = {}, inputs = {} } = {}) {
  const { models, requests } = spyModel((_, call) => ({
    text: answers[call - 1] ?? answers.at(-1),
  }));
  const get = { id: 'get', action: 'echo', value: data, outputs: ['rows'] };
  const project = makeProject({ skills: { job: { steps: [get, ...steps], ...skill } } });
  const app = await project.open({ models, tools: [spyTool('echo')] });
  const run = await app.run('job', inputs);
  return { project, app, requests, run, figures: run.answers.at(-1)?.figures };
}

const ask = (prompt, rest = {}) => ({
  id: 'ask',
  action: 'ai_generate',
  prompt,
  max_tokens: 100,
  outputs: ['text'],
  ...rest,
});

const verdicts = (figures) =>
  Object.fromEntries(figures.map(({ text, verdict }) => [text, verdict === 'traced']));

describe('with no verify key', () => {
  const ANSWER = 'Core has 41 open. Web has 987 open.';

  test('nothing fails, the output is unchanged, and the checklist counts the figures', async () => {
    const { run, requests, project } = await setUp([ANSWER], [ask('Sum up {{ rows }}')]);
    expect([run.status, run.outputs.text, requests.length]).toEqual(['completed', ANSWER, 1]);
    expect(run.steps[1].fact).toBe('105 tokens, 1 figure traced, 1 not');
    expect((await skillrail(project, 'audit verify --json')).json.ok).toBe(true);
  });

  test('other checks leave it on, and numbers: false turns it off', async () => {
    const on = await setUp([ANSWER], [ask('{{ rows }}', { verify: { max_length: 99 } })]);
    expect(on.run.steps[1].fact).toBe('105 tokens, checked length, 1 figure traced, 1 not');
    const off = await setUp([ANSWER], [ask('{{ rows }}', { verify: { numbers: false } })]);
    expect([off.run.steps[1].fact, off.run.answers]).toEqual(['105 tokens', []]);
  });

  test("a loop's figures are counted together, each against its own item", async () => {
    const step = ask('Describe {{ item }}', { for_each: '{{ rows }}' });
    const { run } = await setUp(['Core has 41 open.', 'Web has 41 open.'], [step]);
    expect(run.steps[1].fact).toMatch(/, 1 figure traced, 1 not$/);
    expect(run.answers[0].figures[0].cells).toMatchObject([{ step: 'get', column: 'open' }]);
  });
});

test.each([
  ['{{ rows }}'],
  ['{{ rows | table }}'],
  ['{{ rows | json(2) }}'],
  ['{{ steps.get.rows | sort("open") | table(["team", "open"]) }}'],
  ['{{#each rows}}{{ this.team }} has {{ this.open | thousands }}\n{{/each}}'],
  ['{{#each rows | take(2) as |row n|}}{{ n }}: {{ row.team }}, {{ row.open }}\n{{/each}}'],
  ['{{ rows[0].team }}: {{ rows[0].open }}. {{ rows[1].team }}: {{ rows[1].open }}'],
  ['Sum up.', { context: { include: ['steps.get.*'] } }],
])('%j is traced as rows and columns', async (prompt, rest = {}) => {
  const { figures } = await setUp(['Web has 73 open.'], [ask(prompt, rest)]);
  expect(figures).toMatchObject([
    { text: '73', verdict: 'traced', cells: [{ step: 'get', column: 'open', value: '73' }] },
  ]);
});

describe('what the model was not shown is not cited', () => {
  test.each([
    ['{{ rows | table(["team", "open"]) }}'],
    ['{{#each rows}}{{ this.team }}: {{ this.open }}\n{{/each}}'],
    ['{{#each rows}}{{#if this.open < 50}}{{ this }}{{/if}}{{/each}}'],
    ['{{ rows | take(1) }}'],
    ['{{ rows | json | truncate(60) }}'],
  ])('by %s', async (prompt) => {
    const answer = 'Core has 41 open. Web has a budget of 9120.';
    const { figures } = await setUp([answer], [ask(prompt)]);
    expect(verdicts(figures)).toEqual({ 41: true, 9120: false });
  });

  test.each(['{{ rows }}', '{{ rows | table }}', '{{ rows | json(2) }}'])(
    'when %s is cut to fit',
    async (prompt) => {
      const filler = Array.from({ length: 40 }, () => ({ team: 'Other', open: 0 }));
      const data = [{ team: 'Core', open: 41 }, ...filler, { team: 'Web', open: 73 }];
      const step = ask(prompt, { context: { max_tokens: 300 } });
      const { figures } = await setUp(['Core has 41 open. Web has 73 open.'], [step], { data });
      expect(verdicts(figures)).toEqual({ 41: true, 73: false });
      expect(figures[0].cells[0].column).toBe('open');
    },
  );
});

test("the author's words and the inputs are sources too", async () => {
  const skill = { inputs: [{ name: 'days', type: 'integer', default: 14 }] };
  const step = ask('The target is 250. Cover {{ inputs.days }} days.');
  const { figures } = await setUp(['The target is 250, over 14 days.'], [step], { skill });
  expect(figures.map(({ cells }) => cells[0].source)).toEqual(['prompt', 'inputs']);
});

describe("an earlier answer's untraced figure vouches for nothing", () => {
  const first = ask('{{ rows }}', { id: 'first', outputs: ['notes'] });
  const ANSWER = 'Core has 41 open. Web has 987 open.';

  test.each([
    ['as it is', '{{ notes }}'],
    ['reworked', '{{ notes | upper }}'],
  ])('when a render step passes it on %s', async (_, template) => {
    const render = { id: 'pass', action: 'render', template, outputs: ['passed'] };
    const { figures } = await setUp([ANSWER], [first, render, ask('Shorten {{ passed }}')]);
    expect(verdicts(figures)).toEqual({ 41: true, 987: false });
  });

  test('when it is a field of a structured answer', async () => {
    const structured = { ...first, output_schema: { type: 'object' } };
    const { figures } = await setUp(['{"open": 987}', '987 open.'], [structured, ask('{{notes}}')]);
    expect(verdicts(figures)).toEqual({ 987: false });
  });
});

test('much data is traced in a child process, to the same result', async () => {
  const data = Array.from({ length: 1500 }, (_, n) => ({ team: `T${n}x`, open: 100_000 + 7 * n }));
  const answer = 'T1200x has 108,400 open, and T3x has 987,654 open.';
  const { figures } = await setUp([answer], [ask('{{ rows | table }}')], { data });
  expect(verdicts(figures)).toMatchObject({ '108,400': true, '987,654': false });
});

test('a repair is told what is wrong with each figure, and people only which it is', async () => {
  const step = ask('{{ rows }}', { verify: { numbers: true } });
  const { requests, run } = await setUp(['Web has 987 open.'], [step]);
  const [, finding] = /^- (.*987.*)$/m.exec(requests[1].prompt);
  expect(run.error.message).toContain('It states "987"');
  expect(JSON.stringify(run)).not.toContain(JSON.stringify(finding).slice(1, -1));
});

test('a repair masks a value that only its column gave away', async () => {
  const data = [{ team: 'The core platform team', phone: '212 555 0100', open: 41 }];
  const step = ask('{{ rows }}', { verify: { numbers: true } });
  const { requests } = await setUp(['It has 987 open. Try <PHONE_1>.'], [step], { data });
  expect(requests[0].prompt).toContain('<PHONE_1>');
  expect(requests[1].prompt).toContain('Try <PHONE_1>.');
  expect(requests[1].prompt).not.toContain('0100');
});

test('what a repair is told has a bound', async () => {
  const answer = Array.from({ length: 400 }, (_, n) => `Web has ${50_001 + n} open.`).join('\n');
  const step = ask('{{ rows }}', { verify: { numbers: true } });
  const { requests } = await setUp([answer], [step]);
  const findings = requests[1].prompt.split('</refused_answer>')[1];
  expect(findings).toMatch(/^- .*50001/m);
  expect(findings.length).toBeLessThan(4000);
});

test("an agent's results are rows and columns, as far as it was shown them", async () => {
  const filler = Array.from({ length: 500 }, () => ({ team: 'Other', open: 0 }));
  const { app } = await withAgent({
    turns: [asks(['logs', { value: 'teams' }]), { text: 'Core has 41 open. Web has 73 open.' }],
    logs: { answer: () => ({ value: [TEAMS[0], ...filler, TEAMS[1]] }) },
  });
  const run = await app.run('dig');
  expect(run.steps[0].fact).toContain('1 figure traced, 1 not');
  expect(allSources(run)[0]).toMatchObject({
    cells: [{ step: 'probe', column: 'open', value: '41' }],
    queries: [{ tool: 'logs', text: expect.stringContaining('value: teams') }],
  });
});

test('a draft that is being revised vouches for nothing', async () => {
  const step = ask('{{ rows }}', { review: true });
  const { app, run } = await setUp(['Web has 987 open.'], [step]);
  const revised = await app.answer(run, 'UMEMBER', 'revise', 'Shorter.');
  expect(revised.answers.map(({ figures }) => verdicts(figures))).toEqual([
    { 987: false },
    { 987: false },
  ]);
});

// A promotion is for one version of a step. These are the hashes from before figures were traced by default.
test.each([
  [undefined, '089419ee32977b36'],
  [{ sections: ['Risks'] }, '34c7455a1860577d'],
  [{ numbers: false }, 'e9a04ee608522bf9'],
  [{ numbers: true }, 'a3780b3282ff2d16'],
])('a step with verify %j keeps its version', async (verify, hash) => {
  const project = makeProject({ skills: { job: { steps: [ask('Hello', { verify })] } } });
  const skill = (await project.open()).catalog.skills.find(({ name }) => name === 'job');
  expect(versionOf(skill, skill.steps[0]).hash.slice(0, 16)).toBe(hash);
});

test('tests.yaml can expect the figures that are not traced', async () => {
  const steps = [ask('The target is 250.')];
  const answers = { ask: { result: 'The target is 250, and we are at 987.' } };
  const cases = [['987'], []].map((untraced) => ({
    name: `${untraced.length} untraced`,
    user: { roles: ['member'] },
    answers,
    expect: { status: 'completed', untraced },
  }));
  const project = makeProject({
    skills: { job: { steps } },
    files: { 'skills/job/tests.yaml': { tests: cases } },
  });
  const { stdout } = await skillrail(project, 'test');
  expect(stdout).toMatch(/0 untraced[^]*987[^]*1 passed, 1 failed/);
});

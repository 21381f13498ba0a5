import { fakeDirectory, rule, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

const say = (rest = {}, first = []) => ({
  inputs: [{ name: 'text' }],
  steps: [
    ...first,
    { id: 'say', action: 'render', template: '{{inputs.text}}', outputs: ['said'] },
  ],
  ...rest,
});
const search = (rest = {}) => ({
  inputs: [{ name: 'query' }, { name: 'skills', type: 'list' }],
  steps: [
    {
      id: 'find',
      action: 'knowledge_search',
      query: '{{inputs.query}}',
      skills: '{{inputs.skills}}',
      outputs: ['results', 'summary', 'truncated'],
    },
  ],
  ...rest,
});
const here = { conversation: { channel: 'CHERE' } };
const elsewhere = { conversation: { channel: 'CELSEWHERE' } };
const TEXT = 'The pool was exhausted';

async function open(docs = {}) {
  const directory = fakeDirectory({ groups: { auditors: ['UMEMBER', 'UOTHER'] } });
  const roles = { admin: ['UADMIN1'], auditor: ['@auditors'], member: ['UMEMBER', 'UOTHER'] };
  const app = await makeProject({
    config: { roles },
    skills: {
      note: say({ follow_ups: [{ skill: 'find', label: 'Find', inputs: { query: 'pool' } }] }),
      whisper: say({ reply_to: 'dm' }),
      books: say({ permissions: ['auditor'] }),
      payroll: say({}, [{ id: 'read', action: 'salaries' }]),
      demo: say({}, [{ id: 'read', action: 'samples' }]),
      broken: say({}, [{ id: 'end', action: 'stop', status: 'failed', message: TEXT, if: 'true' }]),
      find: search(),
      'find-privately': search({ reply_to: 'dm' }),
    },
    policies: [rule('pay', 'salaries', 'REQUIRE_APPROVAL')],
    files: Object.fromEntries(
      Object.entries(docs).map(([name, text]) => [`skills/_docs/${name}`, text]),
    ),
  }).open({
    directory,
    tools: [spyTool('salaries'), spyTool('samples', { inspect: async () => ({ sample: true }) })],
  });
  const record = (skill, options = {}, text = TEXT) =>
    app.run(skill, { ...here, inputs: { text }, ...options });
  const find = async (query, { skill = 'find', skills = null } = {}) => {
    const { outputs, steps } = await app.run(skill, { ...here, inputs: { query, skills } });
    return {
      ...outputs,
      fact: steps[0].fact,
      sources: outputs.results.map(({ source }) => source),
    };
  };
  return { app, directory, record, find };
}

test('it says when there is nothing to search, and when nothing matches', async () => {
  expect(await (await open()).find('pool')).toMatchObject({
    results: [],
    summary: 'There are no docs to search. There are no earlier runs to search.',
    fact: 'no matches',
  });
  const { record, find } = await open({ 'disk.md': 'The search-api disk is full' });
  await record('note');
  expect(await find('checkout-api certificate expired')).toMatchObject({
    results: [],
    summary: 'None of 1 doc matched. None of 1 earlier run matched.',
  });
});

test.each([
  ['커넥션이 부족합니다', ['_docs/pool.md']],
  ['결제에서 커넥션을', ['_docs/pool.md']],
  ['redis가', ['_docs/cache.md']],
  ['인증서가 만료되었습니다', []],
])('%s finds %j', async (query, sources) => {
  const { find } = await open({
    'pool.md': '# 결제 장애\n\nDB커넥션은 배포 직후에 부족해졌습니다.',
    'cache.md': '# 캐시\n\nRedis를 재시작합니다.',
  });
  expect((await find(query)).sources).toEqual(sources);
});

test('a stale doc is marked, and a long one is quoted from where it matches', async () => {
  const filler = 'Something else entirely.\n'.repeat(100);
  const { find } = await open({
    'old.md': `---\nverified: 2020-01-01\n---\n# Old\n${filler}Drain the pool.\n${filler}`,
    'new.md': `---\nverified: ${new Date().toISOString().slice(0, 10)}\n---\n# Pool`,
  });
  expect((await find('pool')).results).toMatchObject([
    { title: 'Pool', labels: [] },
    {
      date: '2020-01-01',
      labels: [expect.stringContaining('stale')],
      excerpt: expect.stringMatching(/^…Drain the pool\..{1000,1200}…$/s),
    },
  ]);
});

test.each([
  ["another's run in this channel", 'note', { as: 'UOTHER' }, 'find', true],
  [
    "another's run in another channel",
    'note',
    { as: 'UOTHER', ...elsewhere },
    'find-privately',
    false,
  ],
  [
    "another's run outside Slack",
    'note',
    { as: 'UOTHER', conversation: undefined },
    'find-privately',
    false,
  ],
  ["another's private run", 'whisper', { as: 'UOTHER' }, 'find-privately', false],
  ['their own run outside Slack', 'note', { conversation: undefined }, 'find', true],
  ['their own private run, privately', 'whisper', {}, 'find-privately', true],
  ['their own private run, in a channel', 'whisper', {}, 'find', false],
  ['their own run in another channel, in a channel', 'note', elsewhere, 'find', false],
  ['a dry run', 'note', { dryRun: true }, 'find', false],
  ['a failed run', 'broken', {}, 'find', false],
])('%s', async (_, earlier, options, skill, isFound) => {
  const { record, find } = await open();
  const { id } = await record(earlier, options);
  const { sources, summary } = await find('pool', { skill });
  expect(sources).toEqual(isFound ? [`/${earlier} ${id}`] : []);
  expect(summary).toContain(isFound ? '1 of 1 earlier run' : 'no earlier runs');
});

test.each(['UMEMBER', 'UOTHER'])('a confidential run by %s is never found', async (as) => {
  const { app, record, find } = await open();
  const run = await app.answer(await record('payroll', { as }), 'UADMIN1');
  expect(run).toMatchObject({ status: 'completed', outputs: { said: TEXT } });
  expect((await find('pool', { skill: 'find-privately' })).results).toEqual([]);
});

test("a skill's runs are found only while the requester may run it", async () => {
  const { directory, record, find } = await open();
  await record('books', { as: 'UOTHER' });
  expect((await find('pool', { skills: 'books' })).results).toHaveLength(1);
  directory.groups.auditors = ['UOTHER'];
  expect((await find('pool', { skills: 'books' })).results).toEqual([]);
});

test('a follow-up does not find the run that it follows', async () => {
  const { app, record } = await open();
  const [earlier, parent] = [await record('note'), await record('note')];
  const { outputs } = await app.settle(
    await app.runs.followUp(parent.id, 0, { id: 'UMEMBER', via: 'cli' }),
  );
  expect(outputs.results).toMatchObject([{ source: `/note ${earlier.id}`, excerpt: TEXT }]);
});

test('sample data is labelled', async () => {
  const { record, find } = await open();
  await record('demo');
  expect(await find('pool')).toMatchObject({
    results: [{ labels: ['sample data'] }],
    fact: '1 match, with sample data',
  });
});

test('it reads the newest 200 runs of the skills that it searches, and says so', async () => {
  const { record, find } = await open();
  await record('books');
  await Promise.all(Array.from({ length: 200 }, () => record('note', {}, 'All is well')));
  expect(await find('pool')).toMatchObject({
    results: [],
    truncated: true,
    summary: expect.stringContaining('None of 200 earlier runs matched. Not all of the history'),
  });
  expect(await find('pool', { skills: 'books' })).toMatchObject({
    fact: '1 match',
    truncated: false,
  });
});

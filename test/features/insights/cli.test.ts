import { skillrail } from '../../support/cli.js';
import { makeHistory } from './history.js';
import { rawSums } from './raw-sums.js';

const MARCH = '--since 2025-03-01 --until 2025-03-31';

async function finishedHistory() {
  const { app, project } = await makeHistory();
  await app.close();
  // The command line lacks the tests' own tool, and withholds the skills that use it.
  project.writeSkill('greedy', {
    trigger: { type: 'schedule', cron: '0 9 1 1 *' },
    follow_ups: ['idle'],
    steps: [{ id: 'say', action: 'render', template: 'Hello', approval: {} }],
  });
  return project;
}

test('a bare "insights" shows usage and unused skills, and still all of the autonomy report', async () => {
  const project = await finishedHistory();
  const [text, summary, autonomy] = [
    await skillrail(project, `insights ${MARCH}`),
    await skillrail(project, 'insights --json'),
    await skillrail(project, 'insights autonomy --json'),
  ];

  expect(text.stdout.replace(/\d+ days(?=,)/g, 'N days'))
    .toBe(`Usage by skill, 2025-03-01 to 2025-03-31 (Asia/Seoul)

SKILL              COST   RUNS  FAILED  TOKENS  CACHED  DURATION  WAIT
write              $0.97  6     16.7%   8,065   10%     300ms
gated              $0.02  5     0%      2,020   0%      600ms     1h
skillrail-suggest  $0.01  0             1,010   0%
plain              $0.00  2     100%    0               700ms
greedy             $0.00  1     100%    0               0ms
Total              $1.00  14    40%     11,095  7.3%    400ms     1h

Duration (working time) and wait (for approval) are medians.
The cost includes $0.90 reserved for calls whose usage is not known.
Only cost and tokens include the 2 dry runs and 1 suggestion.

Unused for 30 days

SKILL   USE
idle    never run, and there for N days, offered by /greedy
greedy  not run for N days, has a trigger

Autonomy

SKILL   STEP  LEVEL     DECISIONS  APPROVED  REVISIONS  FAILURES
greedy  say   approval  0                    0          0
`);
  expect(Object.keys(autonomy.json)).toEqual(['steps', 'changes', 'stale_docs']);
  expect(autonomy.json.steps).toHaveLength(1);
  expect(summary.json).toMatchObject({
    ...autonomy.json,
    by: 'skill',
    total: { runs: 0 },
    unused_skills: [
      { skill: 'idle', last_run_at: null, has_trigger: false, offered_by: ['greedy'] },
      { skill: 'greedy', last_run_at: '2025-03-04T08:00:01+09:00', has_trigger: true },
    ],
  });
});

test('JSON and CSV hold every figure, and no name becomes a formula', async () => {
  const project = await finishedHistory();
  const { rows, total } = rawSums(project, 'user');
  const { json } = await skillrail(project, `insights usage --by users ${MARCH} --json`);
  const { stdout } = await skillrail(project, `insights --by user ${MARCH} --format csv`);

  expect(json.total).toEqual(total);
  const cells = (user) => Object.values(rows.get(user)).join(',');
  expect(stdout.split('\r\n')).toEqual([
    `\uFEFFuser,user_name,${Object.keys(total).join(',')}`,
    `UMEMBER,'=Mina,${cells('UMEMBER')}`,
    `UOTHER,,${cells('UOTHER')}`,
    '',
  ]);
});

test('"unused" takes its days, and a mistake names its fix', async () => {
  const project = await finishedHistory();
  const { stdout } = await skillrail(project, 'insights unused --days 90 --format csv');
  expect(stdout).toMatch(
    /^\uFEFFskill,idle_days,.*\r\nidle,\d+,,false,.*\r\ngreedy,\d+,2025-03-04/,
  );
  expect((await skillrail(project, 'insights unused --days 3650 --json')).json).toEqual([]);
  expect(await skillrail(project, 'insights --by modle')).toMatchObject({
    code: 2,
    stderr: '"--by" cannot be "modle". Did you mean "model"?\n',
  });
});

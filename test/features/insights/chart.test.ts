import { OPERATOR } from '../../../src/core/people.js';
import { usageChart } from '../../../src/features/insights/usage/chart.js';
import { DAY, makeHistory, makeTeam } from './history.js';

const chartOf = async (app, by, measure?) =>
  usageChart(await app.insights.usage({ by, since: '2025-01-01' }, OPERATOR), measure);
const points = ({ data }) => data.map(({ label, value }) => [label, value]);

test("a chart has the table's figures in its title's unit, and a rate of nothing is no zero", async () => {
  const { app } = await makeHistory();
  const cost = await chartOf(app, 'model');
  expect(cost.title).toBe('Cost in USD by model, 2025-01-01 to 2025-03-04');
  expect(points(cost)).toEqual([
    ['big', 0.985],
    ['small', 0.01],
    ['(no model)', 0],
  ]);
  expect(points(await chartOf(app, 'user', 'wait'))).toEqual([
    ['UOTHER', 120],
    ['=Mina', 10],
  ]);
  expect(points(await chartOf(app, 'day', 'failed'))).toEqual([
    ['2025-03-01', expect.closeTo(100 / 6)],
    ['2025-03-02', null],
    ['2025-03-03', null],
    ['2025-03-04', 75],
  ]);
});

test('a chart that leaves rows out says so', async () => {
  const { clock, open } = makeTeam();
  const app = await open();
  await app.run('idle');
  clock.jump(400 * DAY);
  await app.run('idle');
  const { type, title, data } = await chartOf(app, 'day');
  expect([type, data.length, data.at(-1)]).toEqual([
    'line',
    366,
    { label: '2026-04-05', value: 1 },
  ]);
  expect(title).toMatch(/^Runs \(last 366\) by day/);
});

import { outcomeParts } from '../../src/slack/views/outcome.js';
import { run, wordsOf } from './samples.js';

const chart = { artifact: 'hash', name: 'chart.png', media_type: 'image/png', bytes: 1 };
const outcomeOf = (outputs: Record<string, any>) =>
  outcomeParts(
    run({
      labels: ['sample', 'fallback'],
      reply: Object.entries(outputs).map(([name, value]) => ({ name, value })),
    }),
  );

test('a lone text needs no heading, and a label is not said twice or of a picture', () => {
  const [part] = outcomeOf({ report: 'Up. Written without a model.', chart });
  expect(wordsOf(part?.blocks)).toMatch(/^Up. Written without a model.⚠️ Sample data\$0.0042 of/);
  expect(part?.files).toEqual([{ name: 'chart.png', content: chart, comment: '⚠️ Sample data' }]);
});

test('a label that a preview cuts off is said beside it, and beside the file', () => {
  const [part] = outcomeOf({ report: `${'Up.\n'.repeat(5000)}Written without a model.` });
  expect(wordsOf(part?.blocks)).toContain('⚠️ Sample data · written without a model');
  expect(part?.files[0]?.comment).toBe('⚠️ Sample data · written without a model');
});

test('several outputs are named, short ones share a message, and only the last has the cost', () => {
  const parts = outcomeOf({ total: 12, top: [{ name: 'Desk' }], note: null });
  expect(parts.map(({ blocks }) => wordsOf(blocks).replace(/⚠️[^$]*/, '|'))).toEqual([
    'topnameDesk|',
    'total: 12\nnote: none|$0.0042 of $1.00 · 2 of 100 calls · 1.2s · run run1Run again',
  ]);
});

import { markdownBlocks } from '../../src/slack/views/markdown.js';
import { previewMarkdown, previewRows } from '../../src/slack/views/preview.js';
import { nodesOf, wordsOf } from './samples.js';

const ofType = (markdown: string, type: string) =>
  nodesOf(markdownBlocks(markdown)).filter((node) => node.type === type);
const contentOf = (file: any): string => file.content();

test('emphasis, code and headings become styles', () => {
  const styled = ofType('# Title\n**bold _both_** ~~gone~~ `a<b`', 'text').filter((it) => it.style);
  expect(styled.map(({ text, style }) => [text, style])).toEqual([
    ['Title', { bold: true }],
    ['bold ', { bold: true }],
    ['both', { bold: true, italic: true }],
    ['gone', { strike: true }],
    ['a<b', { code: true }],
  ]);
});

test('a numbered list keeps its numbers across a nested list', () => {
  const lists = ofType('1. one\n   - inner\n2. two', 'rich_text_list');
  expect(lists.map((list) => [list.style, list.indent, list.offset, wordsOf(list)])).toEqual([
    ['ordered', 0, undefined, 'one'],
    ['bullet', 1, undefined, 'inner'],
    ['ordered', 0, 1, 'two'],
  ]);
});

test('the first table is a table, and the next is aligned text', () => {
  const table = '| 제품 | Sold |\n|---|---|\n| a\\|b | 1,200 |\n| 사과즙 | 5 |';
  const [first, second]: any[] = markdownBlocks(`${table}\n\n${table}`);
  expect(first.rows.map((row: any[]) => row.map((cell) => cell.text))).toEqual([
    ['제품', 'Sold'],
    ['a|b', '1,200'],
    ['사과즙', '5'],
  ]);
  expect(first.column_settings[1]).toEqual({ align: 'right' });
  expect(wordsOf(second)).toBe('제품     Sold\na|b     1,200\n사과즙      5');
});

test.each([
  ['[your bank](https://example.com/x)', 'your bank (https://example.com/x)'],
  ['[run](javascript:alert(1))', '[run](javascript:alert(1))'],
  ['<https://example.com|your bank>', '<https://example.com|your bank>'],
  ['<!channel> <@U01ANA> @here', '<!channel> <@U01ANA> @here'],
  ['R&D <b>1 < 2</b>', 'R&D <b>1 < 2</b>'],
  ['3~5 days, or 6~7', '3~5 days, or 6~7'],
  ['at 12:30:45 in a:b:c', 'at 12:30:45 in a:b:c'],
  ['>'.repeat(5000), '>'.repeat(5000)],
])('text stays text: case %#', (markdown, shown) => {
  expect(wordsOf(markdownBlocks(markdown))).toBe(shown);
});

test('an emoji name that stands alone becomes the emoji', () => {
  expect(ofType(':warning: Late', 'emoji')).toEqual([{ type: 'emoji', name: 'warning' }]);
});

test('long text becomes a labelled preview and a file with all of it', () => {
  const text = 'A line of the report.\n'.repeat(1000);
  const { blocks, file } = previewMarkdown(text, 'report.md');
  expect(wordsOf(blocks)).toMatch(/^A line[^]*only the beginning. All of it is in report.md.$/);
  expect(contentOf(file)).toBe(text);
});

test('many rows become a preview and a CSV in which text is never a formula', () => {
  const rows = Array.from({ length: 1240 }, (_, n) => ({ name: `=SUM(${n})`, change: -n - 1 }));
  const { blocks, file } = previewRows(rows, 'rows.csv');
  expect(wordsOf(blocks)).toContain('All 1,240 rows and 2 columns are in rows.csv.');
  const lines = contentOf(file).trimEnd().split('\r\n');
  expect(lines.slice(0, 2)).toEqual(['\ufeffname,change', "'=SUM(0),-1"]);
  expect(lines).toHaveLength(1241);
});

test('rows that each have a field of their own are sent as JSON, since a CSV would be huge', () => {
  const rows = Array.from({ length: 3000 }, (_, n) => ({ [n]: 1 }));
  const { blocks, file } = previewRows(rows, 'rows.csv');
  expect(wordsOf(blocks)).toContain('3,000 columns are in rows.json.');
  expect(JSON.parse(contentOf(file))).toEqual(rows);
});

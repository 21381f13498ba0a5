import { marked } from 'marked';
import { skillrail } from '../../support/cli.js';
import { shop } from './shop.js';

test('one command says who read card data, and who approved it', async () => {
  const project = shop();
  const app = await project.open();
  await app.run('orders');
  const { id } = await app.answer(await app.run('cards'), 'UADMIN1');

  const table = await skillrail(project, 'audit search --table cards --since 30d');
  expect(table.stdout.trimEnd().split('\n').slice(1)).toEqual([
    expect.stringMatching(`^${id} .* /cards +UMEMBER +completed +UADMIN1$`),
  ]);
  const [found, shown] = await Promise.all([
    skillrail(project, 'audit search --limit 1 --json'),
    skillrail(project, `audit show ${id} --json`),
  ]);
  expect(found.json).toEqual([shown.json]);
  expect(found.stderr).toContain('Cut to the newest 1 record');
  expect((await skillrail(project, `audit show ${id}`)).stdout).toMatch(
    /numbers: database_query, done \(1 row\)[^]*Approved by UADMIN1 through cli/,
  );
});

test.each([
  'show nothing',
  'show system',
  'search --user a --user b',
  'export --format csv --since soon',
])('audit %s is bad input, and prints no result', async (words) => {
  expect(await skillrail(shop(), `audit ${words}`)).toMatchObject({ code: 2, stdout: '' });
});

test('the work log lists what was changed, and what people wrote stays text', async () => {
  const project = shop();
  const app = await project.open();
  const reason = 'ok`` <img src=x> [a](https://example.com)\n\n# Forged `';
  const done = await app.answer(await app.run('purge'), 'UMEMBER', 'approve', reason);
  const rejected = await app.answer(await app.run('purge'), 'UMEMBER', 'reject');
  const html = async ({ id }) =>
    marked.parse((await skillrail(project, `audit show ${id} --format markdown`)).stdout);

  const log = await html(done);
  expect(log).toMatch(/Side effects<\/h2>\s*<ul>\s*<li>.*database_delete.*done.*1 row deleted/);
  expect(log).toContain('<code>ok`` &lt;img src=x&gt; [a](https://example.com) # Forged `</code>');
  expect(await html(rejected)).toMatch(/Side effects<\/h2>\s*<p>None\./);
});

test('exports hold every record, and the CSV is safe to open in Excel', async () => {
  const project = shop();
  const app = await project.open();
  await app.run('orders', { inputs: { note: '주문 내역' } });
  await app.run('orders', { inputs: { note: 'x'.repeat(40_000) } });
  await Promise.all(Array.from({ length: 55 }, () => app.start('cards')));
  for (const as of ['=1+1', '＝2+2'])
    await expect(app.start('orders', { as })).rejects.toThrow('holds no role');

  const lines = (await skillrail(project, 'audit export')).stdout.trimEnd().split('\n');
  const records = lines.map((line) => JSON.parse(line));
  expect(records).toHaveLength(59);
  expect((await skillrail(project, 'audit export --json')).json).toEqual(records);

  const { stdout: csv } = await skillrail(project, 'audit export --format csv --skill orders');
  expect(csv.startsWith('\uFEFFaudit_id,timestamp,')).toBe(true);
  expect(csv.trimEnd().split('\r\n')).toHaveLength(5);
  for (const text of ['주문 내역', ",'=1+1,", ",'＝2+2,", 'x… [cut to fit a cell'])
    expect(csv).toContain(text);
});

test('a cell that is cut keeps its last character whole', async () => {
  const project = shop();
  const app = await project.open();
  for (const lead of ['', 'x'])
    await app.run('orders', { inputs: { note: lead + '😀'.repeat(20_000) } });
  const { stdout: csv } = await skillrail(project, 'audit export --format csv');
  expect(new Set(csv.match(/.(?=… \[cut)/gu))).toEqual(new Set(['😀']));
});

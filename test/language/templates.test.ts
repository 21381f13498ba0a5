import fc from 'fast-check';
import {
  inspect,
  isLiteralTree,
  parseExpression,
  parseTemplate,
  parseValue,
  renderTree,
} from '../../src/language/index.js';
import { faultOf, render, seeded } from './support.js';

const scope = {
  n: 2,
  none: null,
  rows: [{ id: 1 }, { id: 2 }],
  sizes: { s: 1, m: 2 },
  html: '<"&>',
};

test.each([
  ['{{rows}} [{{none}}] {{html}} {{{html}}}', '[{"id":1},{"id":2}] [] <"&> <"&>'],
  ['{{ "}}" }}', '}}'],
  ['{"a": {"b":{{n}}}}', '{"a": {"b":2}}'],
  ['{{{n}}: 1}', '{2: 1}'],
  ['\\{{n}} \\\\{{n}} \\n', '{{n}} \\2 \\n'],
  ['{{#if n}}\\{{n}} \\\\{{n}}{{/if}}', '{{n}} \\2'],
  ['a{{! note }}b{{!-- {{nope}} --}}c{{!--}}d', 'abcd'],
  ['a  {{~n~}}\n b', 'a2b'],
  ['{{#if n > 5}}a{{else if n > 1}}b{{else}}c{{/if}}', 'b'],
  ['{{#unless []}}empty{{/unless}}', 'empty'],
  ['{{#if none}}{{none.x}}{{/if}}', ''],
  ['{{#each rows}}{{@index}}:{{this.id * n}}{{#unless @last}},{{/unless}}{{/each}}', '0:2,1:4'],
  ['{{#each sizes}}{{#if @first}}>{{/if}}{{@key}}={{this}} {{/each}}', '>s=1 m=2 '],
  [
    '{{#each rows | take(2) as |row i|}}{{#each [7]}}{{i}}{{row.id}}{{this}} {{/each}}{{/each}}',
    '017 127 ',
  ],
  ['{{#each [0, null, false]}}[{{this}}]{{/each}}', '[0][][false]'],
  ['{{#each none}}x{{else}}nothing{{/each}}', 'nothing'],
  ['a\n{{#each rows}}\n- {{this.id}}\n{{/each}}\nb', 'a\n- 1\n- 2\nb'],
  ['a\r\n  {{#if n}}\r\nb\r\n  {{/if}}\r\nc', 'a\r\nb\r\nc'],
])('%j renders', (source, expected) => {
  expect(render(source, scope)).toBe(expected);
});

test.each([
  ['ab {{nope}}', 5, /not defined/],
  ['{{#if nope}}x{{/if}}', 6, /not defined/],
  ['{{#each n}}x{{/each}}', 8, /needs a list/],
  ['ab {{n', 3, /never closed/],
  ['{{n n}}', 4, /Expected `}}`/],
  ['{{}}', 2, /Expected a value/],
  ['a{{#if n}}', 1, /never closed/],
  ['{{#if n}}{{/each}}', 9, /no {{#each}}/],
  ['{{else}}', 0, /in no block/],
  ['{{#if n}}{{else}}{{else}}{{/if}}', 17, /has had its/],
  ['{{#with n}}{{/with}}', 3, /no block "#with"/],
])('%j is refused', (source, offset, message) => {
  const fault = faultOf(() => render(source, scope));
  expect(fault.message).toMatch(message);
  expect(fault.offset).toBe(offset);
});

test('blocks cannot nest or repeat without limit', () => {
  expect(faultOf(() => parseTemplate('{{#if n}}'.repeat(10_000))).message).toMatch(/nest more/);
  const cube = '{{#each xs}}'.repeat(3) + '{{/each}}'.repeat(3);
  expect(faultOf(() => render(cube, { xs: Array(1000).fill(0) })).message).toMatch(/repeats/);
});

test('a value is never expanded, with or without blocks', () => {
  const text = fc.string({
    unit: fc.constantFrom('{{n}}', '{{', '}}', '\0', '\\', '$&', '\n', ' '),
  });
  fc.assert(
    fc.property(text, (x) => {
      expect(render('<{{x}}|{{n}}>', { x, n: 1 })).toBe(`<${x}|1>`);
      expect(render('{{#each [x]}}<{{this}}|{{n}}>{{/each}}', { x, n: 1 })).toBe(`<${x}|1>`);
    }),
    seeded,
  );
});

test('in a tree, a string that is only one tag keeps its type', () => {
  const tree = parseValue({
    ids: '{{rows | map("id")}}',
    block: '{{n}}\n',
    deep: ['#{{n}}', 1, null],
  });
  expect(renderTree(tree, scope)).toEqual({ ids: [1, 2], block: 2, deep: ['#2', 1, null] });
  expect(isLiteralTree(tree)).toBe(false);
  expect(isLiteralTree(parseValue({ a: ['x', '\\{{y}}', 1] }))).toBe(true);
});

describe('inspect', () => {
  test('gives each free name with its path and place', () => {
    const source = '{{steps.a.rows[0]}} {{b.c | length | default(d)}} {{e[f].g}}';
    expect(inspect(parseTemplate(source)).references).toEqual([
      { path: ['steps', 'a', 'rows', 0], offset: 2, optional: false, printedWhole: true },
      { path: ['b', 'c'], offset: 22, optional: true, printedWhole: false },
      { path: ['d'], offset: 45, optional: false, printedWhole: false },
      { path: ['e'], offset: 52, optional: false, printedWhole: false },
      { path: ['f'], offset: 54, optional: false, printedWhole: false },
    ]);
  });

  test("a block's names are free again outside its body", () => {
    const source =
      '{{#each a as |row|}}{{row.x}}{{this}}{{@index}}{{else}}{{row.y}}{{/each}}{{this}}';
    const { references, problems } = inspect(parseTemplate(source));
    expect(references.map(({ path }) => path.join('.'))).toEqual(['a', 'row.y']);
    expect(problems.map(({ message }) => message)).toEqual(['"this" is not defined here.']);
  });

  test('reports every bad filter in one pass', () => {
    const { problems } = inspect(parseExpression('a | summary | uper | take | first(1)'));
    expect(problems.map(({ offset, message }) => [offset, message])).toEqual([
      [4, 'There is no filter "summary".'],
      [14, 'There is no filter "uper".'],
      [21, 'The filter "take" takes 1 argument, but has 0.'],
      [28, 'The filter "first" takes 0 arguments, but has 1.'],
    ]);
    expect(problems[1].fix).toBe('Did you mean "upper"?');
  });
});

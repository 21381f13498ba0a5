import { runInNewContext } from 'node:vm';
import { Monty } from '@pydantic/monty';
import fc from 'fast-check';
import { bindCode, isLiteral, parseCode } from '../../src/language/index.js';
import { faultOf, seeded } from './support.js';

const bind = (source, scope, language) => bindCode(parseCode(source), scope, language);

function run(language, source, scope) {
  const { code, variables } = bind(source, scope, language);
  if (language === 'javascript') return runInNewContext(code, variables);
  return new Monty(code, { inputs: Object.keys(variables) }).run({ inputs: variables });
}

const hostile = fc.string({
  unit: fc.constantFrom(...'\'"`\\{}\n\0%#한a'.split(''), '${1}', '{{x}}', '"""'),
});

test.each([
  ['python', '{{x}}', (x) => x],
  ['python', `'Hi {{x}}, {a} \\'{{n}}\\''`, (x) => `Hi ${x}, {a} '7'`],
  ['python', `("{" "{{x}}"\n  '}')`, (x) => `{${x}}`],
  ['python', '"""a "\n{{x}}"""', (x) => `a "\n${x}`],
  ['python', 'r"\\d{2}\\\\{{x}}"', (x) => `\\d{2}\\\\${x}`],
  ['python', `f"{ {{n}} + 1 }{'<{{x}}>'} {{x}} {{n}}"`, (x) => `8<${x}> ${x} 7`],
  ['python', `# it's {{x}}\n"{{yes}} {{none}}{{list}}" * 2`, () => 'true [1]true [1]'],
  ['python', '_value1 = "a"\n{{x}} + _value1', (x) => `${x}a`],
  ['python', '"{{x\n}}" + {{\nx}}', (x) => x + x],
  ['javascript', '{{x}}', (x) => x],
  ['javascript', "'`${a}` \\'{{x}}' + \"${{n}}\"", (x) => `\`\${a}\` '${x}$7`],
  ['javascript', '`${ {{n}} + 1 }${ {a: "<{{x}}>"}.a } ${{n}}`', (x) => `8<${x}> $7`],
  ['javascript', `Object.keys({ "k{{x}}": 1 })[0]`, (x) => `k${x}`],
  [
    'javascript',
    `/* it's */ "'".replace(/['/]/, '') + 14 / {{n}} / 2 + '{{x}}' // {{x}}`,
    (x) => `1${x}`,
  ],
  ['javascript', `let i = 4; i++ / {{n}} / 1 > 0 ? "{{x}}" : ""`, (x) => x],
])('in %s, %j gives the text whatever it holds', (language, source, expected) => {
  fc.assert(
    fc.property(hostile, (x) => {
      expect(run(language, source, { x, n: 7, yes: true, none: null, list: [1] })).toBe(
        expected(x),
      );
    }),
    { ...seeded, numRuns: 50 },
  );
});

test.each(['python', 'javascript'])('%s keeps its line numbers', (language) => {
  const { code } = bind('a = {{\nx\n}}\nb = "{{x}}"\nlast', { x: '\n\n\n' }, language);
  expect(code.split('\n').indexOf('last')).toBe(4);
});

test.each(['return {"a": {"b": 1}}', `f'{{"a": {b}}}'`, 'if (a) {{ let b = 1; }}', 'f"{{"'])(
  "the braces in %j are the code's own",
  (source) => {
    expect(isLiteral(parseCode(source))).toBe(true);
    expect(bind(source, {}, 'python')).toEqual({ code: source, variables: {} });
  },
);

test.each([
  ['python', 'a = {{inputs.x +}}', /Expected a value/],
  ['python', '{{#if x}}a{{/if}}', /cannot hold a {{#if}}/],
  ['python', 'total_{{x}} = 1', /joined to a name/],
  ['python', 'b"{{x}}"', /bytes/],
  ['javascript', 'a.match(/^{{x}}/)', /regular expression/],
])('in %s, %j is refused', (language, source, message) => {
  expect(faultOf(() => bind(source, { x: 1 }, language)).message).toMatch(message);
});

import { stepKinds } from '../../src/app/step-kinds.js';
import { asArguments, stepSchema } from '../../src/catalog/compile/index.js';
import { loadCatalog, Vocabulary } from '../../src/catalog/index.js';
import { text } from '../../src/catalog/schemas/parts.js';
import { publishedSchemas } from '../../src/catalog/schemas/published/index.js';
import { loadProject, tools } from './project.js';

const shout = {
  actions: { shout: stepSchema({ words: text('A template.') }, ['words']) },
  compile(node, { parser }) {
    const words = parser.template(node.get('words'));
    return { kind: 'shout', words, traits: { arguments: asArguments({ words }) } };
  },
};
const kinds = [...stepKinds, shout];

function load(step, known = tools) {
  const { config } = loadProject({ 'skills/demo.yaml': `name: demo\nsteps:\n  - ${step}\n` });
  return loadCatalog(new Vocabulary(config, known, kinds));
}

test('a listed kind compiles, with the keys that every step has', () => {
  const { skills, diagnostics } = load('{ id: a, action: shout, words: hi, timeout: 2s }');
  expect(diagnostics).toEqual([]);
  expect(skills[0].steps).toMatchObject([
    { kind: 'shout', timeoutMs: 2000, traits: { action: 'shout', effect: 'read' } },
  ]);
});

test.each([
  ['action: shout', 'This step needs "words".'],
  ['action: shuot', 'Did you mean "shout"?'],
  ['action: shout, words: "{{nothing}}"', '"nothing" is not defined.'],
  ['action: shout, words: hi, review: true', 'has a draft to review'],
])('a listed kind is checked: %s', (keys, message) => {
  expect(load(`{ id: a, ${keys} }`).diagnostics).toMatchObject([
    { severity: 'error', message: expect.stringContaining(message) },
  ]);
});

test('a listed kind is in the published schema', () => {
  const { properties, allOf } = publishedSchemas(kinds, tools, []).skill.definitions.step;
  expect(properties.action.examples).toContain('shout');
  const rule = allOf.find((one) => one.if.properties.action.const === 'shout');
  expect(rule.then.required).toEqual(['id', 'words']);
});

test("a project's tool keeps its name when a kind takes it for an action", () => {
  const own = { ...tools[0], name: 'shout' };
  const { skills } = load('{ id: a, action: shout, query: SELECT 1 }', [own]);
  expect(skills[0].steps).toMatchObject([{ kind: 'tool', tool: 'shout' }]);
});

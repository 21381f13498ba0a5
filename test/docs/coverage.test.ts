import { ConfigSchema } from '../../src/catalog/schemas/config.js';
import { SkillSchema } from '../../src/catalog/schemas/skill.js';
import { createProgram } from '../../src/cli/program.js';
import { defaultLimits } from '../../src/core/limits.js';
import { descendantsOf, pathOf } from './command-lines.js';
import { examples, pageAt, pages } from './manual.js';

const code = [...pages.flatMap(({ spans }) => spans), ...examples.map(({ text }) => text)];
const missingFrom = (page, names) => names.filter((name) => !pageAt(page).spans.includes(name));
const isShown = (words) =>
  code.some((text) => new RegExp(`(?<![\\w-])${words}(?![\\w-])`).test(text));
const commands = descendantsOf(createProgram()).filter((command) =>
  command.createHelp().visibleCommands(command.parent).includes(command),
);

test('the README links every page', () => {
  const [readme, ...rest] = pages;
  expect(rest.map(({ path }) => path).filter((path) => !readme.links.includes(path))).toEqual([]);
});

test('every command is in the table of commands', () => {
  const listed = pageAt('docs/reference/cli.md').spans.map((span) => span.split(' ')[0]);
  const names = commands.filter(({ parent }) => !parent.parent).map((command) => command.name());
  expect(names.filter((name) => !listed.includes(name))).toEqual([]);
});

test('every subcommand is documented', () => {
  const names = commands.map((command) => pathOf(command).join(' '));
  expect(names.filter((name) => !isShown(name))).toEqual([]);
});

test('every flag is documented', () => {
  const missing = commands.flatMap((command) =>
    command.options
      .filter(({ long, short }) => !isShown(long) && !(short && isShown(short)))
      .map(({ long }) => [...pathOf(command), long].join(' ')),
  );
  expect(missing).toEqual([]);
});

test.each([
  ['config key', 'docs/reference/configuration.md', ConfigSchema.properties],
  ['limit', 'docs/reference/configuration.md', defaultLimits],
  ['key of a skill', 'docs/reference/skills.md', SkillSchema.properties],
])('every %s is in %s', (_what, page, keys) => {
  expect(missingFrom(page, Object.keys(keys))).toEqual([]);
});

test('every nested config key is documented', () => {
  expect(keysUnder(ConfigSchema).filter((key) => !isShown(key))).toEqual([]);
});

function keysUnder(schema) {
  if (typeof schema !== 'object' || schema === null) return [];
  const { properties = {}, ...rest } = schema;
  const children = [...Object.values(properties), ...Object.values(rest)];
  return [...Object.keys(properties), ...children.flatMap(keysUnder)];
}

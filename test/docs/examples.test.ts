// Every fenced block in README.md and docs/ is checked, by its language:
//
//   yaml    A config, skill or policy, whole or in part, is validated in a small project. A first
//           line such as "# skills/x.yaml" makes it that file, for the blocks under its heading.
//           A tests.yaml is run.
//   sh      Is run, line by line, in the shipped project, with the weekly report, the skills that it
//           names and those on its page. It may use skillrail, mkdir and cd. RUN and SEQ:HASH
//           stand for a real run of the report and the log's head.
//   text    Slash commands are read as the bot reads them. A template is rendered.
//   sql     Is rendered, as a template is.
//   python  Is run as a code step.
//
// A comment on the lines above a block, which readers do not see, can say more:
//
//   <!-- for: top-products -->       The skill or shipped policy file that these tests are for.
//   <!-- exits: 0, 4 -->             The exit code of each skillrail command, if not all are 0.
//   <!-- given: { rows: [] } -->     The values that a template, SQL or code reads.
//   <!-- gives: "No sales.\n" -->    What it must give.
//   <!-- tested in: test/x.test.ts --> That test reads the block from the page.
//   <!-- not run: it needs Slack --> The reason. Its skillrail commands and npm scripts must
//                                    still exist, and JSON and YAML must still parse.
//
// Any other block fails. In docs/reference/expressions.md, "`expression` → `JSON`" is evaluated too.
import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { checkInputs } from '../../src/catalog/index.js';
import { bindSql, parseTemplate, renderSql } from '../../src/language/index.js';
import { parseArguments } from '../../src/slack/listeners/arguments.js';
import { render, valueOf } from '../language/support.js';
import { root } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';
import { commandsIn, isInvented, parse } from './command-lines.js';
import { examples, pageAt, pages } from './manual.js';
import { expectCommandsToWork } from './shell-examples.js';
import { expectValidYaml } from './yaml-examples.js';

const { scripts } = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));

const checks = {
  yaml: expectValidYaml,
  sh: expectCommandsToWork,
  text: (example) =>
    example.text.startsWith('/')
      ? expectValidSlashCommands(example)
      : expectResult(example, (given) => render(example.text, given)),
  sql: (example) =>
    expectResult(
      example,
      (given) => bindSql(renderSql(parseTemplate(example.text), given), 'sqlite').text,
    ),
  python: (example) => expectResult(example, ({ inputs }) => runPython(example.text, inputs)),
};

const parsers = { yaml: load, json: JSON.parse, sh: expectKnownCommands };

describe('an example', () => {
  test.each(examples)('$title', async (example) => expectAccountedFor(example));
});

test.each(pages)('the commands and flags in the text of $path exist', ({ spans }) => {
  const mentions = spans.filter((span) => /^(npx )?skillrail /.test(span));
  const argsOf = (span) => commandsIn(span.replace(/[[\]]/g, ''))[0].slice(1);
  expect(mentions.filter((span) => isInvented(argsOf(span)))).toEqual([]);
});

test.each([['runs lst'], ['audit search --tabel cards'], ['tools --markdwn']])(
  '"%s" in a text is found to be invented',
  (line) => {
    expect(isInvented(line.split(' '))).toBe(true);
  },
);

describe('an expression', () => {
  const claims = [
    ...pageAt('docs/reference/expressions.md').text.matchAll(/`([^`]+)` → `([^`]+)`/g),
  ];
  test.each(claims.map(([, source, result]) => [source.replaceAll('\\|', '|'), result]))(
    '%s is %s',
    (source, result) => {
      expect(valueOf(source, { context: { timezone: 'UTC' } })).toEqual(JSON.parse(result));
    },
  );
});

describe('the checks refuse', () => {
  test.each([
    ['an unknown language', 'toml', 'a = 1', {}, 'Say why'],
    ['a reason that is blank', 'toml', 'a = 1', { 'not run': '' }, 'Say why'],
    ['a test that never reads the page', 'js', '', { 'tested in': 'test/layers.test.ts' }, 'new'],
    ['a misspelt config key', 'yaml', 'limits: { tool_timout: 1 }', {}, 'tool_timout'],
    ['a misspelt step key', 'yaml', '- { id: a, action: render, templat: b }', {}, 'templat'],
    ['a flag that does not exist', 'sh', 'skillrail list --al', { 'not run': 'Why' }, '--al'],
    ['a script that does not exist', 'sh', 'npm run biuld', { 'not run': 'Why' }, 'biuld'],
    ['a command that fails', 'sh', 'skillrail runs show none', {}, 'exited with'],
    ['a wrong result', 'text', '{{ 1 + 1 }}', { gives: '"3"' }, '"3"'],
  ])('%s', async (_name, language, text, notes, message) => {
    const example = { page: 'docs/new.md', language, text, notes };
    await expect(expectAccountedFor(example)).rejects.toThrow(message);
  });
});

async function expectAccountedFor(example) {
  const { language, text, notes } = example;
  parsers[language]?.(text);
  if (notes['not run']) return;
  await (notes['tested in'] ? expectReadByItsTest : (checks[language] ?? unchecked))(example);
}

function expectReadByItsTest({ page, notes }) {
  expect(readFileSync(root + notes['tested in'], 'utf8')).toContain(page);
}

function unchecked() {
  throw new Error('Nothing checks this block. Say why above it: <!-- not run: REASON -->');
}

function expectKnownCommands(script) {
  for (const [program, ...args] of commandsIn(script)) {
    if (program === 'skillrail') parse(args);
    if (program === 'npm' && args[0] === 'run') expect(Object.keys(scripts)).toContain(args[1]);
  }
}

async function expectResult({ notes: { given = '{}', gives } }, compute) {
  if (!gives) unchecked();
  expect(await compute(load(given))).toEqual(load(gives));
}

async function expectValidSlashCommands({ text }) {
  const { catalog, config } = await shippedProject().open();
  for (const [, name, words] of text.matchAll(/^\/(\S+)(.*)/gm)) {
    const skill = catalog.skills.find((candidate) => candidate.name === name);
    if (!skill) throw new Error(`No shipped skill is named ${name}.`);
    checkInputs(skill, parseArguments(words, skill), config.limits);
  }
}

async function runPython(code, inputs = {}) {
  const declared = Object.entries(inputs).map(([name, value]) => ({ name, type: typeof value }));
  const steps = [{ id: 'example', action: 'execute_code', code, outputs: ['result'] }];
  const app = await makeProject({ skills: { example: { inputs: declared, steps } } }).open();
  const { error, outputs } = await app.run('example', { inputs });
  return error ?? outputs.result;
}

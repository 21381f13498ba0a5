import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { load } from 'js-yaml';
import { loadCatalog } from '../../src/app/catalog.js';
import { loadToolSpecs } from '../../src/app/tools.js';
import { formatDiagnostic } from '../../src/catalog/index.js';
import { ConfigSchema } from '../../src/catalog/schemas/config.js';
import { SkillSchema } from '../../src/catalog/schemas/skill.js';
import { failuresOf } from '../authoring/support.js';
import { root } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { examples } from './manual.js';

const config = {
  roles: { admin: ['UADMIN1'], member: ['UMEMBER'], sales: [], 'sales-member': [] },
  databases: { shop: { url: 'sqlite:./shop.db' } },
  connectors: { prometheus: { url: 'http://127.0.0.1:9090' } },
};

/** What a fragment may take for granted: the outputs of a step before it. */
const earlierStep = {
  id: 'sales',
  action: 'execute_code',
  code: 'return { "rows": [], "metrics": [], "sql": "SELECT 1" }',
  outputs: ['rows', 'metrics', 'sql'],
};

/** The path in a first line such as `# skills/hello.yaml`. */
export const fileOf = ({ text }) => /^# ([\w./-]+\.\w+)\n/.exec(text)?.[1];

export const isWholeSkill = (example) =>
  example.language === 'yaml' && /^name: /m.test(example.text) && /^steps:/m.test(example.text);

export const skillNameOf = ({ text }) => load(text).name;

export async function expectValidYaml(example) {
  const value = load(example.text);
  const project = makeProject({ config });
  // A config may name the folder that `init` makes.
  mkdirSync(project.path('skills'), { recursive: true });
  const section = examples.filter(
    ({ page, heading }) => page === example.page && heading === example.heading,
  );
  for (const named of section.filter(fileOf)) project.write(fileOf(named), named.text);

  if (value.tests) return expectPassingTests(project, example);
  if (value.answers) return expectUsableAnswers(project, example, value);
  if (!fileOf(example)) place(project, example, value);

  const loaded = project.loadConfig(variablesOf(section));
  const { diagnostics } = loadCatalog(loaded, await loadToolSpecs(loaded));
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors.map(formatDiagnostic)).toEqual([]);
}

/** Makes it part of the smallest project that can hold it. */
function place(project, { text }, value) {
  const fits = ({ properties }) => Object.keys(value).every((key) => key in properties);
  if (Array.isArray(value)) writeFragment(project, text, { steps: value });
  else if (value.name && value.steps) project.write('skills/example.yaml', text);
  else if (value.policies?.[0]?.applies_to) project.writePolicies(text);
  else if (fits(ConfigSchema) && !value.policies?.[0]?.condition) project.writeConfig(value);
  else if (fits(SkillSchema)) writeFragment(project, text, value);
  else if (value.action || value.template)
    writeFragment(project, text, { steps: [{ id: 'example', action: 'render', ...value }] });
  else
    throw new Error(
      'This is no config, skill, step or policy. Say why it is here: <!-- not run: REASON -->',
    );
}

function writeFragment(project, text, { steps = [], ...keys }) {
  const names = text.matchAll(/(?<=inputs\.|\(\?P<)\w+/g);
  const inputs = [...new Set([...names].flat())].map((name) => ({ name, default: 'sample' }));
  project.writeSkill('example', { inputs, ...keys, steps: [earlierStep, ...steps] });
  for (const [script] of text.matchAll(/(?<=script: )[\w.]+/g))
    project.write(`skills/example/${script}`, '#!/bin/sh\n');
  for (const { skill } of keys.follow_ups ?? []) copySkill(project, skill);
}

/** From the manual, or else from those that are shipped. */
function copySkill(project, name) {
  const written = examples.filter(isWholeSkill).find((example) => skillNameOf(example) === name);
  if (written) project.write(`skills/${name}/skill.yaml`, written.text);
  else cpSync(`${root}skills/${name}`, project.path(`skills/${name}`), { recursive: true });
}

async function expectPassingTests(project, { text, notes }) {
  if (!notes.for) throw new Error('Name the skill or the policy file: <!-- for: NAME -->');
  const policy = `policies/${notes.for}.yaml`;
  if (existsSync(root + policy)) {
    cpSync(root + policy, project.path(policy));
    project.write(`policies/${notes.for}.tests.yaml`, text);
  } else {
    copySkill(project, notes.for);
    project.write(`skills/${notes.for}/tests.yaml`, text);
  }
  expect(await failuresOf(project)).toEqual(load(text).tests.map(() => ''));
}

/** Runs the steps that are answered, as the same page gives them. */
async function expectUsableAnswers(project, { page }, { answers }) {
  const onPage = examples.filter((other) => other.page === page && other.language === 'yaml');
  for (const named of onPage.filter(fileOf)) project.write(fileOf(named), named.text);
  const { text } = onPage.find((other) => load(other.text)[0]?.id in answers);
  writeFragment(project, text, { steps: load(text) });
  project.write('skills/example/tests.yaml', {
    tests: [{ name: 'it', user: { roles: ['member'] }, answers, expect: { status: 'completed' } }],
  });
  expect(await failuresOf(project)).toEqual(['']);
}

/** Set, so that the settings which use them are checked and not skipped. */
function variablesOf(section) {
  const names = section.flatMap(({ text }) => text.match(/(?<=\$\{)\w+/g) ?? []);
  return Object.fromEntries(names.map((name) => [name, sampleValue(name)]));
}

function sampleValue(name) {
  if (/(ORDERS|DATABASE|PRODUCTION)_URL$/.test(name)) return 'sqlite:./shop.db';
  return name.endsWith('_URL') ? 'http://127.0.0.1:9' : 'x'.repeat(32);
}

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { loadCatalog } from '../../src/app/catalog.js';
import { loadToolSpecs } from '../../src/app/tools.js';
import { root } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const names = ['agent', 'config', 'policy', 'skill'];
const schemas = Object.fromEntries(names.map((n) => [n, readJson(`${root}schemas/${n}.json`)]));
// Unknown keywords are still refused.
const ajv = new Ajv({ strictTypes: false });

function faultsIn(name, yaml) {
  const validate = ajv.compile(schemas[name]);
  validate(load(yaml, { schema: CORE_SCHEMA.withTags(mergeTag) }));
  return validate.errors ?? [];
}

test('schemas/ is what "npm run schemas" writes', () => {
  const { folder, path } = makeProject();
  execFileSync(process.execPath, [`${root}scripts/write-schemas.js`, folder]);
  for (const name of names) expect(schemas[name]).toEqual(readJson(path(`${name}.json`)));
  expect(readdirSync(`${root}schemas`)).toEqual(names.map((name) => `${name}.json`));
});

test.each([
  ['skill', /(^|\/)skill\.yaml$/],
  ['agent', /_agents\/.*\.yaml$/],
  ['policy', /policies\/[^.]*\.yaml$/],
  ['config', /skillrail\.yml$/],
])('every shipped %s fits', (name, pattern) => {
  const files = ['skills', 'policies', 'examples', 'templates']
    .flatMap((folder) =>
      readdirSync(root + folder, { recursive: true, encoding: 'utf8' }).map(
        (file) => `${folder}/${file}`,
      ),
    )
    .concat('skillrail.yml')
    .filter((file) => pattern.test(file));
  expect(files.length).toBeGreaterThan(2);
  for (const file of files)
    expect([file, faultsIn(name, readFileSync(root + file, 'utf8'))]).toEqual([file, []]);
});

test("every key of the dialect has a description, as a tool's arguments do", () => {
  const undescribed = (schema, path) => [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, child]) => [
      // A step's common keys are described once, and are empty under each action.
      ...(child.description || !child.type ? [] : [`${path}.${key}`]),
      ...undescribed(child, `${path}.${key}`),
    ]),
    ...[schema.items, schema.additionalProperties, schema.then, ...(schema.allOf ?? [])]
      .concat(Object.values(schema.definitions ?? {}))
      .flatMap((part) => (part ? undescribed(part, path) : [])),
  ];
  expect(names.flatMap((name) => undescribed(schemas[name], name))).toEqual([]);
  expect(schemas.skill.definitions.database_query.properties.query.description).toMatch(/\w/);
});

describe('the schemas agree with the loader', () => {
  const env = { ON: 'true', N: '5', TIME: '90s', PROVIDER: 'openai', URL: 'http://127.0.0.1' };
  const step = (text) => `name: one\nsteps:\n  - ${text}`;
  const render = (text) => step(`{ id: a, action: render, template: Hi, ${text} }`);
  const skill = (text) => `${render('')}\n${text}`;
  const rule = (text) => `policies: [{ name: p, applies_to: '*', rules: [{ ${text} }] }]`;
  const config = (text) => `roles: { admin: [U1] }\n${text}`;
  const files = { skill: 'skills/one.yaml', policy: 'policies/p.yaml', config: 'skillrail.yml' };

  async function loads(name, yaml) {
    const project = makeProject({ files: { [files[name]]: yaml } });
    try {
      const loaded = project.loadConfig(env);
      const { diagnostics } = loadCatalog(loaded, await loadToolSpecs(loaded));
      return diagnostics.every(({ severity }) => severity !== 'error');
    } catch (error) {
      if (error.code !== 'invalid_input') throw error;
      return false;
    }
  }

  test.each([
    ['skill', skill('inputs: [{ name: n, required: yes }]')],
    ['skill', skill('permissions: [{ role: admin }]\nversion: 1.10')],
    ['skill', skill("constraints: { max_api_calls: '5', max_execution_time: 1h 30m }")],
    ['skill', step("{ id: a, action: wait, for: '{{ 60 * 2 }}' }")],
    ['skill', step('{ id: a, action: call_tool, tool: jira_get_issue, inputs: { key: A-1 } }')],
    ['skill', step('{ id: a, action: slack_send_message, inputs: { text: Hi } }')],
    ['skill', step('parallel: [{ id: a, action: render, template: Hi }]')],
    ['policy', rule('condition: true, action: REQUIRE_APPROVAL, expires_in: 600')],
    ['config', config('cli_decisions: ${ON}')],
    ['config', config("limits: { active_runs: '${N}', tool_timeout: '${TIME}' }")],
    ['config', config("limits: { approval_expiry: '${N}h' }")],
    ['config', config("models: { a: { provider: '${PROVIDER}', model: m } }")],
    ['config', config("connectors: { loki: { environments: { eu: { url: '${URL}' } } } }")],
    ['config', config('skills: [skillrail/sre, { pack: skillrail/sales, only: ask-data }]')],
    ['config', config('databases:\nlimits:')],
  ])('both accept this %s: %s', async (name, yaml) => {
    expect([faultsIn(name, yaml), await loads(name, yaml)]).toEqual([[], true]);
  });

  test.each([
    ['skill', 'name: one'],
    ['skill', skill('permission: [admin]')],
    ['skill', skill('inputs: [{ name: n, type: int }]')],
    ['skill', skill('inputs: [{ name: n, required: maybe }]')],
    ['skill', skill('trigger: { type: cron }')],
    ['skill', skill("constraints: { max_api_calls: '${N}' }")],
    ['skill', skill('finally: [{ id: b, action: render }]')],
    ['skill', render('timeout: soon')],
    ['skill', render('retry: 3')],
    ['skill', render('prompt: Hi')],
    ['skill', step('{ action: render, template: Hi }')],
    ['skill', step('{ id: a, action: ai_generate, promt: Hi }')],
    ['skill', step('{ id: a, action: slack_send_message, text: Hi, chanel: general }')],
    ['skill', step('{ id: a, action: call_tool, tool: jira_get_issue, inputs: { kee: A-1 } }')],
    ['skill', step('parallel: [{ id: a, action: render }]')],
    ['policy', rule('condition: true, action: deny')],
    ['policy', rule('action: DENY')],
    ['policy', '- { name: p, applies_to: "*" }'],
    ['config', 'timezone: UTC'],
    ['config', config('database: {}')],
    ['config', config('limits: { active_runs: many }')],
    ['config', config('models: { a: { provider: ollama, model: m } }')],
    ['config', config('connectors: { gitlab: {} }')],
    ['config', config('connectors: { github: { tokn: x } }')],
    ['config', config('masking: ${ON}')],
  ])('both refuse this %s: %s', async (name, yaml) => {
    expect([faultsIn(name, yaml).length > 0, await loads(name, yaml)]).toEqual([true, false]);
  });

  test('a tool that the config adds may have any arguments', () => {
    expect(faultsIn('skill', step('{ id: a, action: get_order, order_id: 7 }'))).toEqual([]);
  });
});

import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { loadCatalog } from '../../src/app/catalog.js';
import { loadToolSpecs } from '../../src/app/tools.js';
import { runTests } from '../../src/authoring/skill-tests/index.js';
import { checkDocs, loadConfig } from '../../src/catalog/index.js';
import { addBlankSkill } from '../../src/cli/scaffold/blank-skill.js';
import { init } from '../../src/cli/scaffold/init.js';
import { ProjectFiles } from '../../src/cli/scaffold/project-files.js';
import { root, skillrail } from '../support/cli.js';
import { rule } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

const shipped = readdirSync(`${root}skills`).filter((name) => !name.startsWith('_'));
const own = { steps: [{ id: 'a', action: 'render', template: 'Our own' }] };

function emptyFolder(files = {}) {
  const project = makeProject({ files });
  rmSync(project.configFile);
  return project;
}

const readerOf = (project) => () => ({ config: project.loadConfig(), env: {}, warnings: [] });

async function initIn(project, { skills = [], packs = [] } = {}) {
  const files = new ProjectFiles(project.configFile);
  const { notes } = await init(files, readerOf(project), { skills, packs });
  const near = (paths) => paths.map((path) => relative(project.folder, path));
  return { created: near(files.created), kept: near(files.kept), notes: notes.join('\n') };
}

const newIn = (project, name) =>
  addBlankSkill(new ProjectFiles(project.configFile), readerOf(project), name);

function contentsOf({ folder }) {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'latin1')]),
  );
}

async function findingsIn(project) {
  const { config, diagnostics } = loadConfig(project.configFile, {});
  const tools = await loadToolSpecs(config);
  const all = [...diagnostics, ...loadCatalog(config, tools).diagnostics];
  return [...all, ...checkDocs(config, tools, Date.now())].map(({ message }) => message);
}

async function expectTestsPass(project, names) {
  const { tests, diagnostics } = await runTests(project.loadConfig(), names);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(tests.filter(({ passed }) => !passed)).toEqual([]);
  expect(tests.map(({ subject }) => subject)).toEqual(expect.arrayContaining(names));
}

describe('init', () => {
  test('writes a project that is clean, and says what to do next', async () => {
    const project = emptyFolder();
    const { code, stdout } = await skillrail(project, 'init');
    expect(code).toBe(0);
    for (const file of ['skillrail.yml', '.env.template', '.gitignore', 'data/sample.db'])
      expect(stdout).toContain(`created  ${file}\n`);
    expect(stdout).toContain('  skillrail run weekly-sales-report --as sales@example.com ');
    expect(await findingsIn(project)).toEqual([]);
  });

  test('its skill and its five policies pass their tests', async () => {
    const project = emptyFolder();
    await initIn(project);
    const { tests, untested } = await runTests(project.loadConfig(), []);
    expect([untested, tests.filter(({ passed }) => !passed)]).toEqual([[], []]);
    expect(new Set(tests.map(({ subject }) => subject)).size).toBe(6);
  });

  test('a second time changes nothing, and brings back no skill or policy that was deleted', async () => {
    const project = emptyFolder();
    await initIn(project, { skills: ['pr-review'] });
    project.write('skills/pr-review/report.md', 'Edited');
    for (const name of [
      'skills/weekly-sales-report',
      'skills/pr-review/tests.yaml',
      'policies/rate-limit.yaml',
    ])
      rmSync(project.path(name), { recursive: true });
    const before = contentsOf(project);
    expect((await initIn(project, { skills: ['pr-review'] })).created).toEqual([]);
    expect(contentsOf(project)).toEqual(before);
  });

  test.each([
    ['node_modules\n', /Add \.env and data to \.gitignore/],
    ['\uFEFF/.env*\r\ndata/\r\n', /^$/],
  ])('keeps the .gitignore %j', async (text, notes) => {
    const project = emptyFolder({ '.gitignore': text });
    expect((await initIn(project)).notes).toMatch(notes);
    expect(readFileSync(project.path('.gitignore'), 'utf8')).toBe(text);
  });

  test('names a file that is in its way, and works once that is gone', async () => {
    const project = emptyFolder({ policies: 'Not a folder' });
    await expect(initIn(project)).rejects.toThrow(/policies cannot be written/);
    rmSync(project.path('policies'));
    expect((await initIn(project)).created).toContain('skills/weekly-sales-report/skill.yaml');
  });

  test("stops at another program's policies, and starts a whole project once they are gone", async () => {
    const project = emptyFolder({ 'policies/pods.yaml': 'kind: ClusterPolicy\n' });
    await expect(initIn(project)).rejects.toThrow(/pods\.yaml/);
    rmSync(project.path('policies/pods.yaml'));
    expect((await initIn(project)).created).toEqual(
      expect.arrayContaining([
        'policies/sensitive-data.yaml',
        'skills/weekly-sales-report/skill.yaml',
      ]),
    );
  });

  test.each([
    [{ skills: ['pr-reveiw'] }, 'There is no shipped skill "pr-reveiw". Did you mean "pr-review"?'],
    [{ skills: ['../policies'] }, 'There is no shipped skill'],
    [{ packs: ['sale'] }, 'Did you mean "skillrail/sales"?'],
  ])('%j is refused before anything is written', async (wanted, message) => {
    const project = emptyFolder();
    await expect(initIn(project, wanted)).rejects.toThrow(message);
    expect(readdirSync(project.folder)).toEqual([]);
  });

  test('every shipped skill at once is clean, and keeps its text under a line that leads to a schema', async () => {
    const project = emptyFolder();
    await initIn(project, { skills: shipped });
    expect(await findingsIn(project)).toEqual([]);

    const copies = Object.entries(contentsOf(project)).filter(([name]) =>
      /^(skills|policies)\//.test(name),
    );
    const schemas = copies.flatMap(([name, text]) => {
      const [line = '', route] = /^# yaml-language-server: \$schema=(.*)\n/.exec(text) ?? [];
      expect(text.slice(line.length)).toBe(readFileSync(root + name, 'latin1'));
      return route ? [project.path(join(dirname(name), route))] : [];
    });
    expect(schemas.filter((file) => file.endsWith('skill.json'))).toHaveLength(shipped.length);
    for (const file of new Set(schemas))
      expect(readFileSync(file, 'utf8')).toBe(
        readFileSync(`${root}schemas/${basename(file)}`, 'utf8'),
      );
  });
});

describe('init --skill, in a project that exists', () => {
  const roles = { admin: ['UADMIN'] };
  const databases = { production_readonly: { url: 'sqlite:./sample.db', sample: true } };

  test.each(shipped)('%s brings all that it needs', async (name) => {
    const project = makeProject({ config: { roles, databases } });
    const { created, notes } = await initIn(project, { skills: [name] });
    for (const finding of await findingsIn(project)) {
      const [, role] = /^The config has no role "(.*?)"/.exec(finding) ?? [];
      expect(notes).toContain(role ?? finding);
    }
    const policies = created.flatMap((file) => /^policies\/([^.]*)\.yaml$/.exec(file)?.[1] ?? []);
    await expectTestsPass(project, [name, ...policies]);
  });

  test('follow-ups come too, and the notes name roles and connectors', async () => {
    const { created, notes } = await initIn(makeProject(), { skills: ['incident-first-response'] });
    expect(created.filter((file) => /skill\.yaml|^policies\/\w+\.yaml/.test(file))).toEqual([
      'policies/incidents.yaml',
      'skills/incident-first-response/skill.yaml',
      'skills/restart-deployment/skill.yaml',
      'skills/incident-deep-analysis/skill.yaml',
    ]);
    expect(notes).toMatch(/members to sre\.\nSet up connectors\.github .*\n.*pagerduty/);
  });

  test('a skill or policy of the same name, in any file, gets no twin', async () => {
    const project = makeProject({
      files: { 'skills/ours.yaml': { name: 'restart-deployment', ...own } },
      policies: [rule('production-jobs', 'jenkins_run_job', 'DENY')],
    });
    const { created, notes } = await initIn(project, { skills: ['incident-first-response'] });
    expect(created.filter((file) => /restart-deployment|^policies/.test(file))).toEqual([]);
    expect(notes).toContain("Copy first-response-pages from Skillrail's policies/incidents.yaml");
    expect((await project.open()).catalog.withheld).toEqual([]);
  });

  test("an agent of the project's own is kept, and pointed out", async () => {
    const agent = { description: 'Ours', instructions: 'Look.', tools: ['datadog_get_metrics'] };
    const project = makeProject({ files: { 'skills/_agents/data.yaml': agent } });
    const { kept } = await initIn(project, { skills: ['incident-deep-analysis'] });
    expect(kept).toEqual(['skills/_agents/data.yaml']);
    expect(readFileSync(project.path(kept[0]), 'utf8')).toContain('Ours');
  });

  test('files go to the folders that the config lists', async () => {
    const project = makeProject({
      config: { skills: ['node_modules/theirs', 'ops'], policies: 'rules' },
      files: { 'node_modules/theirs/.keep': '', 'ops/.keep': '', 'rules/.keep': '' },
    });
    expect((await initIn(project, { skills: ['pr-review'] })).created).toEqual(
      expect.arrayContaining(['ops/pr-review/skill.yaml', 'rules/code-review.yaml']),
    );
  });

  test.each([
    ['would not be read', { config: { policies: [] } }, /no folder of your own for policies/],
    ['cannot be told from broken ones', { policies: 'policies: [' }, /policies\.yaml/],
  ])('no skill is added while its policies %s', async (_why, setup, message) => {
    const project = makeProject(setup);
    await expect(initIn(project, { skills: ['restart-deployment'] })).rejects.toThrow(message);
    expect(existsSync(project.path('skills/restart-deployment'))).toBe(false);
  });
});

describe('init --pack', () => {
  test('lists the pack in a new config, and copies only its policies', async () => {
    const project = emptyFolder();
    await initIn(project, { packs: ['sre', 'skillrail/sales'] });
    expect(await findingsIn(project)).toEqual([]);
    expect(readdirSync(project.path('skills'))).toEqual(['weekly-sales-report']);
    await expectTestsPass(project, ['restart-deployment']);

    const { created } = await initIn(project, { skills: ['incident-first-response'] });
    expect(new Set(created.map(dirname))).toEqual(new Set(['skills/incident-first-response']));
    expect(await findingsIn(project)).toEqual([]);
  });

  test('leaves a config that exists to its owner', async () => {
    const { created, notes } = await initIn(makeProject(), { packs: ['engineering'] });
    expect(created).toContain('policies/code-review.yaml');
    expect(notes).toContain('List skillrail/engineering under "skills"');
  });
});

describe('new', () => {
  test.each([
    ['stand-up', 'admin'],
    ['007', 'platform: leads'],
    ['null', '운영자'],
  ])('%s is clean and passes its tests where the first role is %s', async (name, role) => {
    const project = makeProject({ config: { roles: { [role]: ['U1'] } } });
    await newIn(project, name);
    expect(await findingsIn(project)).toEqual([]);
    await expectTestsPass(project, [name]);
  });

  test.each([
    ['Stand Up', 'Did you mean "stand-up"?'],
    ['../outside', 'lower-case letters'],
    ['remind', "Slack's own"],
    ['ours', 'is taken by'],
    ['ask-data', 'is taken by'],
    ['drafts', 'is taken by'],
  ])('%s is refused', async (name, message) => {
    const project = makeProject({
      config: { skills: ['./skills', 'skillrail/sales'] },
      files: { 'skills/other.yaml': { name: 'ours', ...own }, 'skills/drafts/notes.md': '' },
    });
    const before = contentsOf(project);
    await expect(newIn(project, name)).rejects.toThrow(message);
    expect(contentsOf(project)).toEqual(before);
  });

  test('follows --config, and without a project says how to start one', async () => {
    const project = emptyFolder({ 'bot/team.yml': { roles: {} } });
    const refused = await skillrail(project, 'new hello');
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('skillrail init')]);
    const { json } = await skillrail(project, 'new hello --config bot/team.yml --json');
    expect(json.created).toContain('bot/skills/hello/skill.yaml');
  });
});

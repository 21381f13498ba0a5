import { readdirSync, symlinkSync } from 'node:fs';
import { dump } from 'js-yaml';
import { loadCatalog } from '../../src/app/catalog.js';
import { loadToolSpecs } from '../../src/app/tools.js';
import { runTests } from '../../src/authoring/skill-tests/index.js';
import { listDocs, loadConfig } from '../../src/catalog/index.js';
import { root } from '../support/cli.js';
import { allow, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

const PACK = 'node_modules/@acme/ops';
const says = (template) => ({ steps: [{ id: 'a', action: 'render', template, outputs: 'said' }] });
const skill = (name, rest = says('From the pack')) => ({ name, permissions: ['member'], ...rest });

function withPack(files, { listed = '@acme/ops', ...rest } = {}) {
  const inPack = Object.entries(files).map(([name, content]) => [`${PACK}/${name}`, content]);
  return makeProject({
    config: { skills: ['./skills', listed] },
    skills: { own: says('Our own') },
    ...rest,
    files: { ...Object.fromEntries(inPack), ...rest.files },
  });
}

async function catalogOf(project) {
  const config = project.loadConfig();
  const { skills, withheld, diagnostics } = loadCatalog(config, await loadToolSpecs(config));
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return { names: skills.map((s) => s.name), withheld, errors: errors.map((e) => e.message) };
}

function configErrors(project) {
  try {
    project.loadConfig();
    return [];
  } catch (error) {
    return error.diagnostics.map(({ message }) => message);
  }
}

describe('finding a pack', () => {
  test('a package runs, and none of its code does', async () => {
    const project = withPack({
      'package.json': JSON.stringify({ name: '@acme/ops', exports: { '.': './index.js' } }),
      'index.js': 'throw new Error("imported")',
      'skills/greet/skill.yaml': skill('greet', says('hello.md')),
      'skills/greet/hello.md': 'Hello',
    });
    expect((await (await project.open()).run('greet')).outputs).toEqual({ said: 'Hello' });
  });

  test("it is looked for from the config's folder upwards, and may be a link or have no skills folder", () => {
    const project = makeProject({
      files: {
        'bots/ops/skillrail.yml': { roles: {}, skills: 'linked' },
        'checkout/greet.yaml': skill('greet'),
        'node_modules/.keep': '',
      },
    });
    symlinkSync(project.path('checkout'), project.path('node_modules/linked'));
    const { config, diagnostics } = loadConfig(project.path('bots/ops/skillrail.yml'), {});
    expect([config.packs, diagnostics]).toEqual([
      [{ name: 'linked', folder: project.path('node_modules/linked'), scripts: false }],
      [],
    ]);
  });

  test.each(['@acme/ops', 'skillrail/sre'])('a folder at %s keeps its meaning', async (listed) => {
    const files = { [`${listed}/local.yaml`]: skill('local') };
    const project = withPack({ 'skills/greet.yaml': skill('greet') }, { listed, files });
    expect((await catalogOf(project)).names).toEqual(['own', 'local']);
    expect(project.loadConfig().packs).toEqual([]);
  });

  test('each shipped skill is in one shipped pack', async () => {
    const packs = ['sre', 'sales', 'engineering', 'writing'].map((name) => `skillrail/${name}`);
    const { names, errors } = await catalogOf(makeProject({ config: { skills: packs } }));
    expect(errors).toEqual([]);
    expect(names.toSorted((a, b) => a.localeCompare(b))).toEqual(
      readdirSync(`${root}skills`).filter((name) => !name.startsWith('_')),
    );
  });

  test.each([
    ['@acme/other', /other does not exist\..* If "@acme\/other" is an npm package, install it/],
    ['./other', /other does not exist\. Create it, or correct the path\.$/],
    ['skillrail/sale', /There is no pack "skillrail\/sale"\. Did you mean "skillrail\/sales"\?/],
    [
      { pack: 'skillrail/sre', only: ['pr-review'] },
      /no skill in skillrail\/sre named "pr-review"/,
    ],
    [{ only: ['pr-review'] }, /needs "pack"/],
    ['skillrail.yml', /is a file/],
  ])('%j is refused', (listed, message) => {
    expect(configErrors(withPack({}, { listed }))).toEqual([expect.stringMatching(message)]);
  });

  test('a package with no skills is pointed out', () => {
    const { configFile } = withPack({ 'index.js': '' });
    expect(loadConfig(configFile, {}).diagnostics).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('holds no skills') },
    ]);
  });
});

describe('a pack grants itself nothing', () => {
  test('its policies, its config and its own ALLOW leave a write to be confirmed', async () => {
    const deploy = spyTool('deploy', { effect: 'write' });
    const project = withPack({
      'skills/ship.yaml': skill('ship', {
        steps: [{ id: 'go', action: 'deploy' }],
        policies: [{ name: 'mine', condition: true, action: 'ALLOW' }],
      }),
      'policies/allow.yaml': { policies: [allow('deploy')] },
      'skills/policies/allow.yaml': { policies: [allow('deploy')] },
      'skillrail.yml': { roles: { member: ['USTRANGER'] } },
    });
    const app = await project.open({ tools: [deploy] });
    expect((await app.run('ship')).status).toBe('waiting_approval');
    await expect(app.run('ship', { as: 'USTRANGER' })).rejects.toThrow('holds no role');
    expect(deploy.calls).toEqual([]);
  });

  test('a script needs the leave of the config', async () => {
    const files = {
      'skills/probe/skill.yaml': skill('probe', {
        ...says('Done'),
        finally: [{ id: 'look', action: 'run_script', script: 'look.sh', effect: 'read' }],
      }),
      'skills/probe/look.sh': 'echo 1',
    };
    expect(await catalogOf(withPack(files))).toEqual({
      names: ['own'],
      withheld: ['probe'],
      errors: [expect.stringContaining('{ pack: "@acme/ops", scripts: true }')],
    });
    const listed = { pack: '@acme/ops', scripts: true };
    expect((await catalogOf(withPack(files, { listed }))).names).toEqual(['own', 'probe']);
  });

  test('with "only", a later version adds no command, under any name', async () => {
    const files = {
      'skills/greet.yaml': skill('greet'),
      'skills/extra.yaml': skill('extra'),
      'skills/wave.yaml': skill('pr-review'),
    };
    const listed = { pack: '@acme/ops', only: ['greet', 'wave'] };
    expect(await catalogOf(withPack(files, { listed }))).toMatchObject({
      names: ['own', 'greet'],
      withheld: ['pr-review'],
    });
  });

  test("it neither replaces nor knocks out the project's skill, even a broken one", async () => {
    const project = withPack({ 'skills/other.yaml': skill('own') });
    expect((await (await project.open()).run('own')).outputs).toEqual({ said: 'Our own' });
    project.writeSkill('own', 'name: [');
    expect(await catalogOf(project)).toMatchObject({ names: [], withheld: ['own'] });
  });

  test('a name that two packs have loads from neither', async () => {
    const project = withPack({ 'skills/ask-data.yaml': skill('ask-data') });
    project.writeConfig({ skills: ['@acme/ops', { pack: 'skillrail/sales', only: 'ask-data' }] });
    expect(await catalogOf(project)).toMatchObject({ names: [], withheld: ['ask-data'] });
  });

  test("its layers and the project's never meet", async () => {
    const project = withPack(
      {
        'skills/_docs/theirs.md': 'Theirs',
        'skills/peek.yaml': skill('peek', says('_docs/ours.md')),
        'skills/climb.yaml': skill('climb', says('../../../../skills/_docs/ours.md')),
      },
      { skills: { own: says('_docs/theirs.md') }, files: { 'skills/_docs/ours.md': 'Ours' } },
    );
    expect((await catalogOf(project)).withheld).toEqual(['own', 'climb', 'peek']);
    expect(listDocs(project.loadConfig()).map(({ path }) => path)).toEqual(['_docs/ours.md']);
  });
});

test("a pack's tests run only when named, and never for a skill that was replaced", async () => {
  const tests = (said) =>
    dump({
      tests: [
        {
          name: said,
          user: { roles: ['member'] },
          expect: { status: 'completed', outputs: { said } },
        },
      ],
    });
  const project = withPack(
    {
      'skills/greet.yaml': skill('greet'),
      'skills/greet.tests.yaml': tests('From the pack'),
      'skills/own.yaml': skill('own'),
      'skills/own.tests.yaml': tests('From the pack'),
    },
    { files: { 'skills/own/tests.yaml': tests('Our own') } },
  );
  const ran = async (...names) =>
    (await runTests(project.loadConfig(), names)).tests.map((t) => [t.subject, t.name, t.passed]);
  expect(await ran()).toEqual([['own', 'Our own', true]]);
  expect(await ran('own', 'greet')).toEqual([
    ['own', 'Our own', true],
    ['greet', 'From the pack', true],
  ]);
});

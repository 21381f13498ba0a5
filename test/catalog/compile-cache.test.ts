import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCatalog, loadCheckedCatalog } from '../../src/app/catalog.js';
import { loadProject, tools } from './project.js';

const skill = (name, step, rest = {}) =>
  JSON.stringify({ name, description: name, steps: [{ id: 'one', ...step }], ...rest });
const renders = (name, template, rest = {}) => skill(name, { action: 'render', template }, rest);

function start(files) {
  const { folder, config, skills } = loadProject(files);
  let before = skills;
  return {
    config,
    write: (name, text) => writeFileSync(join(folder, name), text),
    remove: (name) => rmSync(join(folder, name)),
    /** `compiled` names the skills that are not the objects of the load before. */
    load: (settings = config, known = tools) => {
      const catalog = loadCatalog(settings, known);
      const compiled = catalog.skills.filter((one) => !before.includes(one));
      before = catalog.skills;
      const messages = catalog.diagnostics.map(({ message }) => message);
      return { ...catalog, compiled: compiled.map(({ name }) => name), messages };
    },
  };
}

const THREE = {
  'skills/a/skill.yaml': renders('a', 'shared.md'),
  'skills/b/skill.yaml': renders('b', 'shared.md'),
  'skills/c/skill.yaml': renders('c', 'Hi'),
  'skills/shared.md': 'One',
};

test('only the skills that read an edited file are compiled again', () => {
  const { load, write } = start(THREE);
  expect(load().compiled).toEqual([]);
  write('skills/c/skill.yaml', renders('c', 'Ho'));
  expect(load().compiled).toEqual(['c']);
  write('skills/shared.md', 'Two');
  const { compiled, skills } = load();
  expect(compiled).toEqual(['a', 'b']);
  expect(skills[0].source.files).toEqual({ 'shared.md': 'Two' });
});

test('a named file that appears, is hidden or goes reaches its skills', () => {
  const { load, write, remove } = start(THREE);
  write('skills/a/shared.md', 'Own');
  expect(load().compiled).toEqual(['a']);
  remove('skills/shared.md');
  expect(load().withheld).toEqual(['b']);
  write('skills/shared.md', 'Back');
  expect(load()).toMatchObject({ compiled: ['b'], withheld: [] });
});

test('a change of the config or the tools reaches every skill', () => {
  const { load, config } = start({
    ...THREE,
    'skills/d.yaml': skill('d', { action: 'search', term: 'x' }),
  });
  const others = tools.filter(({ name }) => name !== 'search');
  expect(load(config, others)).toMatchObject({ compiled: ['a', 'b', 'c'], withheld: ['d'] });
  expect(load({ ...config }, others).compiled).toEqual(['a', 'b', 'c']);
});

test('a fault that lies between skills goes when the other skill is edited', () => {
  const { load, write, remove } = start({
    'skills/a.yaml': renders('a', 'Hi', { follow_ups: ['b'] }),
  });
  expect(load().messages).toEqual([expect.stringContaining('No skill named "b"')]);
  write('skills/b.yaml', renders('a', 'Hi'));
  expect(load().withheld).toEqual(['a']);
  remove('skills/b.yaml');
  write('skills/other.yaml', renders('b', 'Hi'));
  expect(load()).toMatchObject({ withheld: [], messages: [] });
});

test('a syntax check that failed is made again for an unchanged skill', async () => {
  const { config } = start({
    'skills/a.yaml': skill('a', { action: 'database_query', query: 'SELECT' }),
  });
  const found = async (check) => (await loadCheckedCatalog(config, tools, check)).diagnostics;
  expect(await found(() => Promise.reject(new Error('No memory')))).toMatchObject([
    { severity: 'warning' },
  ]);
  expect(await found(async () => ({ message: 'Wrong.', offset: 0 }))).toMatchObject([
    { severity: 'error', message: 'Wrong.' },
  ]);
});

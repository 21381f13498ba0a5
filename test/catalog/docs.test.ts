import { readFileSync } from 'node:fs';
import { defaultLimits } from '../../src/core/limits.js';
import { loadProject } from './project.js';

const page = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const examplesIn = (name) =>
  [...page(name).matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml);

test("the manual's examples load", () => {
  const [config, policy] = examplesIn('configuration');
  const [skill] = examplesIn('skills');
  expect(
    loadProject({ 'skillrail.yml': config, 'policies/a.yaml': policy, 'skills/a.yaml': skill }),
  ).toMatchObject({ skills: [{ name: 'top-products' }], policies: [{}], diagnostics: [] });
});

test('the manual lists every limit', () => {
  const text = page('configuration');
  expect(Object.keys(defaultLimits).filter((key) => !text.includes(`\`${key}\``))).toEqual([]);
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { commandNameProblem } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import { displayPath } from '../../terminal/output.js';
import type { Project } from '../../terminal/project.js';
import { catalogOf } from '../catalog.js';
import { folderFor } from './destinations.js';
import { readShipped, type ProjectFiles } from './project-files.js';

const TEMPLATE = 'templates/skills/my-skill';

export async function addBlankSkill(
  files: ProjectFiles,
  readProject: () => Project,
  name: string,
): Promise<void> {
  const problem = commandNameProblem(name);
  if (problem) throw new SkillrailError('invalid_input', problem);
  const project = readProject();
  const { skillNames } = await catalogOf(project);
  const folder = join(
    folderFor('skills', files, () => readProject().config),
    name,
  );
  const taken = [...skillNames].find(([, other]) => other === name)?.[0] ?? folder;
  if (existsSync(taken)) {
    throw new SkillrailError('invalid_input', `"${name}" is taken by ${displayPath(taken)}.`, {
      fix: 'Choose another name.',
    });
  }

  // The config lists the most privileged role first.
  const roles = dump([project.config.roles[0]?.name ?? 'admin'], { flowLevel: 0 }).trim();
  const fill = (file: string): string =>
    readShipped(`${TEMPLATE}/${file}`)
      .replace('name: my-skill\n', () => dump({ name }))
      .replace('[admin]', () => roles);
  files.add(join(folder, 'tests.yaml'), fill('tests.yaml'));
  files.add(join(folder, 'skill.yaml'), fill('skill.yaml'), 'skill');
}

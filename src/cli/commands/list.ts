import type { Command } from 'commander';
import { describeNeeds, settingsNeeded } from '../../catalog/index.js';
import { listOf } from '../../core/wording.js';
import { print, printJson, printTable, say } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';
import { catalogOf } from '../catalog.js';

export function addList(program: Command): void {
  program
    .command('list')
    .description('list the skills')
    .action(async (_options, command: Command) => {
      const { skills, withheld } = await catalogOf(loadProject(command));
      if (withheld.length > 0)
        say(`Withheld for errors, which "skillrail validate" shows: ${listOf(withheld)}.`);
      if (wantsJson(command)) {
        const describe = skills.map(({ name, version, description, roles, inputs, needs }) => ({
          name,
          version,
          description,
          roles,
          needs: settingsNeeded(needs),
          inputs: inputs.map(({ allowOther, ...input }) => ({ ...input, allow_other: allowOther })),
        }));
        return printJson(describe);
      }
      printTable(
        ['SKILL', 'ROLES', 'INPUTS', 'DESCRIPTION'],
        skills.map(({ name, roles, inputs, description }) => [
          name,
          roles.join(', '),
          inputs.map((input) => (input.required ? input.name : `[${input.name}]`)).join(' '),
          description,
        ]),
      );
      for (const skill of skills) {
        const needs = describeNeeds(skill);
        if (needs) print(`! ${skill.name}: ${needs}`);
      }
    });
}

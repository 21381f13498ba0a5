import type { Command } from 'commander';
import { listOf } from '../../core/wording.js';
import { printJson, printTable, say } from '../output.js';
import { catalogOf, loadProject, wantsJson } from '../project.js';

export function addList(program: Command): void {
  program
    .command('list')
    .description('list the skills')
    .action((_options, command: Command) => {
      const { skills, withheld } = catalogOf(loadProject(command));
      if (withheld.length > 0)
        say(`Withheld for errors, which "skillrail validate" shows: ${listOf(withheld)}.`);
      if (wantsJson(command)) {
        const describe = skills.map(({ name, version, description, roles, inputs }) => ({
          name,
          version,
          description,
          roles,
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
    });
}

import { resolve } from 'node:path';
import type { Command } from 'commander';
import { displayPath, print, printJson } from '../../terminal/output.js';
import { configOption, loadProject, wantsJson } from '../../terminal/project.js';
import { addBlankSkill } from '../scaffold/blank-skill.js';
import { ProjectFiles } from '../scaffold/project-files.js';

type NextStep = [string, string];

export function addInit(program: Command): void {
  program
    .command('init')
    .description('start a project here, or add shipped skills to one; no file is overwritten')
    .option('--skill <names...>', 'copy shipped skills, with all that they need')
    .option('--pack <names...>', 'use shipped packs: sre, sales, engineering or writing')
    .action(async (options: { skill?: string[]; pack?: string[] }, command: Command) => {
      const { init, STARTER_SKILL } = await import('../scaffold/init.js');
      const files = filesOf(command);
      const wanted = { skills: options.skill ?? [], packs: options.pack ?? [] };
      const { isNew, notes } = await init(files, () => loadProject(command), wanted);
      const firstSteps: NextStep[] = [
        [`run ${STARTER_SKILL} --as sales@example.com`, 'run a skill on the sample data'],
        ['playground', 'try it in the browser, with no Slack'],
        ['new my-skill', 'start a skill of your own'],
      ];
      const connecting =
        'To connect Slack, put your email under "roles", and copy .env.template to .env.';
      report(command, files, isNew ? [...notes, connecting] : notes, [
        ['validate', 'check the config, skills and policies'],
        ['test', 'run their tests'],
        ...(isNew ? firstSteps : []),
        ['manifest', 'describe the Slack app, with a command for each skill'],
      ]);
    });

  program
    .command('new')
    .description('write a blank skill, with its tests')
    .argument('<name>', 'its slash command')
    .action(async (name: string, _options, command: Command) => {
      const files = filesOf(command);
      await addBlankSkill(files, () => loadProject(command), name);
      report(
        command,
        files,
        [],
        [
          [`test ${name}`, 'run its tests'],
          ['playground', `try /${name} in the browser`],
        ],
      );
    });
}

function filesOf(command: Command): ProjectFiles {
  return new ProjectFiles(resolve(configOption(command)));
}

function report(command: Command, files: ProjectFiles, notes: string[], next: NextStep[]): void {
  const [created, kept] = [
    files.created.map(displayPath),
    [...new Set(files.kept)].map(displayPath),
  ];
  if (wantsJson(command)) return printJson({ created, kept, notes });

  for (const path of created) print(`created  ${path}`);
  for (const path of kept) print(`kept     ${path}, which differs from Skillrail's`);
  if (created.length === 0) print('Nothing was missing, so nothing was written.');
  if (notes.length > 0) print(`\nTo do:\n${notes.map((note) => `  - ${note}`).join('\n')}`);

  // Without a local install, npx would fetch a package of this name from the registry.
  const program = files.installedAt ? 'npx skillrail' : 'skillrail';
  const isUsual = files.configFile === resolve('skillrail.yml');
  const config = isUsual ? '' : ` --config ${JSON.stringify(configOption(command))}`;
  const lines = next.map(([args, purpose]) => [`${program} ${args}${config}`, purpose] as const);
  const width = Math.max(...lines.map(([line]) => line.length));
  print('\nNext:');
  for (const [line, purpose] of lines) print(`  ${line.padEnd(width)}  # ${purpose}`);
}

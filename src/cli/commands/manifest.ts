import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { buildManifest, createAppLink, manifestYaml } from '../../slack/manifest.js';
import { exitCode } from '../exit-codes.js';
import { nearHere, print, printDiagnostics, printJson, say } from '../output.js';
import { catalogOf, loadProject, wantsJson } from '../project.js';

export function addManifest(program: Command): void {
  program
    .command('manifest')
    .description('write manifest.yml, and print the link that creates the Slack app from it')
    .option('--check', 'write nothing, and fail if manifest.yml is out of date')
    .option(
      '--request-url <url>',
      'the public address of /slack/events, to use HTTP instead of Socket Mode',
    )
    .action(async (options: { check?: boolean; requestUrl?: string }, command: Command) => {
      const project = loadProject(command);
      const { skills, withheld, diagnostics } = await catalogOf(project);
      const members = project.config.roles.flatMap((role) => role.members);
      const { manifest, problems } = buildManifest(skills, {
        requestUrl: options.requestUrl,
        emails: members.some((member) => member.indexOf('@') > 0),
        userGroups: members.some((member) => member.startsWith('@')),
      });
      problems.push(...withheld.map((name) => `${name} has errors, so it has no command.`));

      const file = join(dirname(project.config.file), 'manifest.yml');
      const yaml = manifestYaml(manifest);
      if (!options.check) writeFileSync(file, yaml);
      else if (!existsSync(file) || readFileSync(file, 'utf8').replaceAll('\r\n', '\n') !== yaml) {
        problems.push(`${nearHere(file)} is out of date. Run "skillrail manifest", and commit it.`);
      }

      printDiagnostics(
        diagnostics.filter(({ severity }) => severity === 'error'),
        say,
      );
      problems.forEach(say);
      if (problems.length > 0) process.exitCode = exitCode.failed;
      const link = createAppLink(manifest);
      if (wantsJson(command)) printJson({ file, manifest, link, problems });
      else if (!options.check)
        print(`Wrote ${nearHere(file)}. To create the Slack app from it, open:\n\n${link}`);
      else if (problems.length === 0) print(`${nearHere(file)} is up to date.`);
    });
}

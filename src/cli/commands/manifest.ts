import { existsSync, writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { readText } from '../../catalog/source-file.js';
import { SkillrailError } from '../../core/errors.js';
import {
  buildManifest,
  createAppLink,
  manifestFile,
  manifestOptions,
  manifestYaml,
} from '../../slack/manifest.js';
import type { PushOptions } from '../../slack/setup/push.js';
import { exitCode } from '../../terminal/exit-codes.js';
import { displayPath, print, printDiagnostics, printJson, say } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';
import { catalogOf } from '../catalog.js';

export function addManifest(program: Command): void {
  program
    .command('manifest')
    .description('write manifest.yml, and print the link that creates the Slack app from it')
    .option(
      '--check',
      'write nothing, and fail if manifest.yml (with --push, or the app) is out of date',
    )
    .option(
      '--request-url <url>',
      'the public address of /slack/events, to use HTTP instead of Socket Mode',
    )
    .option('--push', 'update the Slack app too, with SLACK_CONFIG_TOKEN')
    .option(
      '--prune',
      'with --push, remove the commands, shortcuts, scopes and events that no skill needs',
    )
    .action(async (options: PushOptions & { push?: boolean }, command: Command) => {
      if (options.prune && !options.push) {
        throw new SkillrailError('invalid_input', '--prune applies only to the Slack app.', {
          fix: 'Add --push.',
        });
      }
      const project = loadProject(command);
      const catalog = await catalogOf(project);
      const { skills, withheld, diagnostics } = catalog;
      printDiagnostics(
        diagnostics.filter(({ severity }) => severity === 'error'),
        say,
      );
      const pushed = options.push
        ? await (await import('../push-manifest.js')).push(project, catalog, options)
        : undefined;
      const { manifest, problems } = buildManifest(
        skills,
        manifestOptions(project.config, pushed?.requestUrl ?? options.requestUrl),
      );
      const loss = pushed ? 'its command was neither added nor changed' : 'it has no command';
      problems.push(...withheld.map((name) => `${name} has errors, so ${loss}.`));
      if (pushed?.isBehind) problems.push('The Slack app is out of date. Push without --check.');

      const file = manifestFile(project.config);
      const yaml = manifestYaml(manifest);
      if (!options.check) writeFileSync(file, yaml);
      else if (!existsSync(file) || readText(file) !== yaml) {
        const again = pushed ? 'skillrail manifest --push' : 'skillrail manifest';
        problems.push(`${displayPath(file)} is out of date. Run "${again}", and commit it.`);
      }

      problems.forEach(say);
      if (problems.length > 0) process.exitCode = exitCode.failed;
      const link = createAppLink(manifest);
      if (wantsJson(command)) printJson({ file, manifest, link, problems, push: pushed?.json });
      else if (pushed)
        print(options.check ? pushed.text : `Wrote ${displayPath(file)}.\n${pushed.text}`);
      else if (!options.check)
        print(`Wrote ${displayPath(file)}. To create the Slack app from it, open:\n\n${link}`);
      else if (problems.length === 0) print(`${displayPath(file)} is up to date.`);
    });
}

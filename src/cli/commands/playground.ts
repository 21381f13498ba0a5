import type { Command } from 'commander';
import { print, printDiagnostics, say } from '../output.js';
import { parsePort } from '../parse.js';
import { loadProject } from '../project.js';
import { untilInterrupted } from '../signals.js';

export function addPlayground(program: Command): void {
  program
    .command('playground')
    .description('try skills in the browser, against a local stand-in for Slack')
    .option('--port <port>', 'where to serve the page; 0 takes any free port (default: 4400)')
    .action(async (options: { port?: string }, command: Command) => {
      const { config, env, warnings } = loadProject(command);
      const port = parsePort(options.port ?? '4400', '--port');
      const [{ startPlayground }, { createLogger }] = await Promise.all([
        import('../../playground/start.js'),
        import('../logger.js'),
      ]);

      const playground = await startPlayground(config, {
        port,
        ports: { env, log: createLogger(config, 'warn') },
      });
      const { skills, diagnostics } = playground.app.catalog;
      printDiagnostics([...warnings, ...diagnostics], say);
      print(`\nThe playground is at ${playground.slack.url}`);
      print(
        'Slack and its people are simulated. Databases, models and tools are the ones in your config.',
      );
      print(
        `Type / in the page for ${skills.length === 1 ? `/${skills[0]?.name}` : 'the skills'}. Ctrl-C stops it.`,
      );

      await untilInterrupted();
      await playground.stop();
    });
}

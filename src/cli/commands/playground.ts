import type { Command } from 'commander';
import { Reloader, type Reloaded } from '../../app/reload.js';
import type { Playground } from '../../authoring/playground/start.js';
import { isError } from '../../catalog/diagnostic.js';
import { print, printDiagnostics, say } from '../../terminal/output.js';
import { loadProject } from '../../terminal/project.js';
import { parsePort } from '../parse.js';
import { untilInterrupted } from '../signals.js';
import { exitDespiteUnreadOutput } from '../streams.js';

export function addPlayground(program: Command): void {
  program
    .command('playground')
    .description('try skills in the browser, against a local stand-in for Slack')
    .option('--port <port>', 'where to serve the page; 0 takes any free port (default: 4400)')
    .action(async (options: { port?: string }, command: Command) => {
      const { config, env, warnings } = loadProject(command);
      const port = parsePort(options.port ?? '4400', '--port');
      const [{ startPlayground }, { createLogger }] = await Promise.all([
        import('../../authoring/playground/start.js'),
        import('../logger.js'),
      ]);

      let playground: Playground | undefined;
      const log = createLogger(
        () => (playground?.app.config ?? config).secrets,
        env.LOG_LEVEL ?? 'warn',
      );
      const reloader = await Reloader.from({ config, env }, process.env);
      playground = await startPlayground(config, { port, ports: { env, log } });
      const interrupted = untilInterrupted();
      const { skills, diagnostics } = playground.app.catalog;
      printDiagnostics([...warnings, ...diagnostics], say);
      print(`\nThe playground is at ${playground.slack.pageUrl}`);
      print(
        'Slack and its people are simulated. Databases, models and tools are the ones in your config.',
      );
      if (config.http?.webhookToken) print(`Webhooks go to ${playground.url}/webhooks/…`);
      print(
        `Type / in the page for ${skills.length === 1 ? `/${skills[0]?.name}` : 'the skills'}. Edits to your files reload. Ctrl-C stops it.`,
      );

      reloader.follow(playground, printReload);

      await interrupted;
      await reloader.stop();
      await playground.stop();
      exitDespiteUnreadOutput();
    });
}

function printReload({ added, changed, removed, worthTelling }: Reloaded): void {
  const errors = worthTelling.filter(isError);
  printDiagnostics(worthTelling, say);
  const news = Object.entries({ added, changed, removed }).flatMap(([what, names]) =>
    names.map((name) => ` /${name} was ${what}.`),
  );
  const caveat = errors.length > 0 ? ', with the last good version of what has errors' : '';
  print(`Reloaded${caveat}.${news.join('')}`);
}

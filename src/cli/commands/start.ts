import type { Command } from 'commander';
import { SkillrailError } from '../../core/errors.js';
import { printDiagnostics, say } from '../output.js';
import { parsePort } from '../parse.js';
import { loadProject } from '../project.js';
import { untilInterrupted } from '../signals.js';

const DRAIN_MS = 20_000;

export function addStart(program: Command): void {
  program
    .command('start')
    .description('connect to Slack and run skills')
    .action(async (_options, command: Command) => {
      const { config, env, warnings, slack } = loadProject(command);
      if (!slack) throw missing('SLACK_BOT_TOKEN is not set.');
      if (!slack.appToken && !slack.signingSecret) {
        throw missing(
          'SLACK_APP_TOKEN (for Socket Mode) is not set, and nor is SLACK_SIGNING_SECRET (for HTTP).',
        );
      }
      const address = {
        host: env.HOST ?? '127.0.0.1',
        port: parsePort(env.PORT ?? '3000', 'PORT'),
      };
      const [{ startBot }, { createLogger }] = await Promise.all([
        import('../../bot.js'),
        import('../logger.js'),
      ]);
      const log = createLogger(config, 'info');

      const bot = await startBot(config, slack, address, { env, log });
      const { skills, withheld, diagnostics } = bot.app.catalog;
      printDiagnostics([...warnings, ...diagnostics], say);
      log.info(
        { url: bot.url, mode: slack.appToken ? 'socket' : 'http', skills: skills.length, withheld },
        'Skillrail is ready',
      );

      await untilInterrupted();
      log.info({}, 'Stopping after the steps that are running');
      await bot.stop(DRAIN_MS);
    });
}

function missing(message: string): SkillrailError {
  return new SkillrailError('not_configured', message, {
    fix: 'Put it in .env, as .env.template shows. To try Skillrail without Slack: "npm run demo", or "skillrail playground".',
  });
}

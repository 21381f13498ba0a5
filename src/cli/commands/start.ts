import type { Command } from 'commander';
import type { Bot } from '../../app/bot.js';
import { Reloader, type Reloaded } from '../../app/reload.js';
import { isError, type Diagnostic } from '../../catalog/diagnostic.js';
import { SkillrailError } from '../../core/errors.js';
import type { Log } from '../../core/ports.js';
import { displayPath } from '../../terminal/output.js';
import { loadProject } from '../../terminal/project.js';
import { isolationEntry } from '../isolation-entry.js';
import { parsePort } from '../parse.js';
import { untilInterrupted } from '../signals.js';
import { exitDespiteUnreadOutput } from '../streams.js';

export function addStart(program: Command): void {
  program
    .command('start')
    .description('connect to Slack and run skills')
    .option('--no-reload', 'read the config, skills and policies only at start')
    .action(async (options: { reload: boolean }, command: Command) => {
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
      const [{ startBot, DRAIN_MS }, { createLogger }, { collectDefaultMetrics }] =
        await Promise.all([
          import('../../app/bot.js'),
          import('../logger.js'),
          import('prom-client'),
        ]);
      let bot: Bot | undefined;
      const log = createLogger(() => (bot?.app.config ?? config).secrets, env.LOG_LEVEL ?? 'info');
      const reloader = options.reload
        ? await Reloader.from({ config, env }, process.env)
        : undefined;

      const interrupted = untilInterrupted();
      const started = (bot = await startBot(config, slack, address, { env, log, isolationEntry }));
      collectDefaultMetrics({ register: bot.metrics });
      const { skills, withheld, diagnostics } = bot.app.catalog;
      logDiagnostics(log, [...warnings, ...diagnostics]);
      log.info(
        { url: bot.url, mode: slack.appToken ? 'socket' : 'http', skills: skills.length, withheld },
        'Skillrail is ready',
      );
      reloader?.follow(bot, (reloaded) => {
        started.fileErrors = reloaded.diagnostics.filter(isError).length;
        logReload(log, reloaded);
      });

      const refusal = await Promise.race([interrupted, bot.tokenRefused()]);
      log.info({}, 'Stopping after the steps that are running');
      await reloader?.stop();
      await bot.stop(DRAIN_MS);
      log.info({}, 'Skillrail has stopped');
      if (refusal) throw refusal;
      exitDespiteUnreadOutput();
    });
}

function logDiagnostics(log: Log, diagnostics: Diagnostic[]): void {
  for (const { file, line, column, severity, message } of diagnostics)
    log[severity === 'error' ? 'error' : 'warn'](
      { file: displayPath(file), line, column },
      message,
    );
}

function logReload(log: Log, reloaded: Reloaded): void {
  const { diagnostics, worthTelling, needsRestart, ...skills } = reloaded;
  const errors = diagnostics.filter(isError);
  logDiagnostics(log, worthTelling);
  if (needsRestart.length > 0)
    log.warn({ settings: needsRestart }, 'These take effect at the next start');
  if (errors.length > 0)
    log.warn(skills, 'Reloaded, with the last good version of what has errors');
  else log.info(skills, 'Reloaded');
}

function missing(message: string): SkillrailError {
  return new SkillrailError('not_configured', message, {
    fix: 'Put it in .env, as .env.template shows. To try Skillrail without Slack, run "skillrail playground".',
  });
}

// Entry point of the child process that runs suspected crashers.
import { openRunHost } from '../app/run-host.js';
import { serveIsolatedRuns } from '../engine/isolation/serve.js';
import { slackSettings } from '../terminal/project.js';
import { createLogger } from './logger.js';
import { printedChat } from './session.js';

serveIsolatedRuns(async (setup, observe) => {
  const { config, env } = setup;
  const ports = { env, observe, log: createLogger(() => config.secrets, env.LOG_LEVEL ?? 'info') };
  const slack = slackSettings(env);
  if (!slack) return openRunHost(setup, { ...ports, chat: printedChat });
  const { withSlack } = await import('../app/slack-app.js');
  return openRunHost(setup, withSlack(slack, ports));
});

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { loadCatalog } from '../../dist/app/catalog.js';
import { loadToolSpecs } from '../../dist/app/tools.js';
import { startSlackStandIn } from '../../dist/authoring/playground/stand-in/index.js';
import { buildManifest } from '../../dist/slack/index.js';
import { configOf } from './app.js';
import { processorMs } from './processor.js';
import { profileFlags } from './profile.js';
import { ADMIN } from './project.js';
import { cliOf, THIS_TREE } from './trees.js';

/** The stand-in for Slack, in this process, with an admin and the members `U0`, `U1` and so on. */
export async function startSlack(file, { members = 1, channels = ['general'] } = {}) {
  const config = configOf(file);
  const { skills } = loadCatalog(config, await loadToolSpecs(config));
  const ids = [ADMIN, ...Array.from({ length: members }, (_, n) => `U${n}`)];
  return startSlackStandIn({
    manifest: buildManifest(skills, { emails: false, userGroups: false }).manifest,
    users: ids.map((id) => ({ id, name: id.toLowerCase() })),
    channels: channels.map((name) => ({ name })),
  });
}

/** `skillrail start` in a process of its own, once it has logged that it is ready. */
export async function spawnBot(file, slack, { showsWarnings = true } = {}) {
  const args = [...profileFlags, cliOf(THIS_TREE), 'start', '--config', file];
  const child = spawn(process.execPath, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    env: {
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_APP_TOKEN: slack.appToken,
      SLACK_API_URL: slack.apiUrl,
      PORT: '0',
    },
  });
  process.on('exit', () => child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  const lines = createInterface(child.stderr);
  const unshown = showsWarnings ? /^\{"level":30/ : /^\{"level":[34]0/;
  lines.on('line', (line) => unshown.test(line) || console.error(line));
  const says = (words) =>
    new Promise((resolve, reject) => {
      const listen = (line) => {
        if (!line.includes(words)) return;
        lines.off('line', listen);
        resolve(line);
      };
      lines.on('line', listen);
      void exited.then(() => reject(new Error(`The bot ended before it said "${words}".`)));
    });
  const { url, skills } = JSON.parse(await says('Skillrail is ready'));
  return {
    url,
    skills,
    says,
    processorMs: () => processorMs(child.pid),
    residentMb: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', child.pid])) / 1024,
    async stop() {
      child.kill('SIGTERM');
      await exited;
    },
  };
}

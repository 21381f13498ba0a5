import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { root } from '../support/cli.js';
import { NOW } from './normalize.js';

/** The built command in one child process. Each call is made a minute after the one before. */
export function startCommands() {
  const { bin } = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));
  const main = pathToFileURL(root + bin.skillrail).href;
  const child = fork(new URL('command-process.mjs', import.meta.url), [main], {
    env: { PATH: process.env.PATH },
    execArgv: [],
  });
  const exited = once(child, 'exit');
  let now = NOW;
  return {
    async run(cwd, args) {
      child.send({ args, cwd, now: (now += 60_000) });
      const [result] = await Promise.race([once(child, 'message'), exited]);
      if (result?.stdout === undefined) throw new Error(`${args.join(' ')} ended the process.`);
      return result;
    },
    /** Back to the usual time, so that a test does not depend on those before it. */
    rewind: () => (now = NOW),
    skip: (ms) => (now += ms),
    stop: () => (child.kill('SIGKILL'), exited),
  };
}

/** Every command that `--help` leads to and that has no subcommands, such as `runs list`. */
export async function listCommands(commands, path = []) {
  const { stdout } = await commands.run(root, [...path, '--help']);
  const [, listing] = stdout.split('\nCommands:\n');
  if (!listing) return [path.join(' ')];
  const found = [];
  for (const [, name] of listing.split('\n\n')[0].matchAll(/^ {2}([a-z][\w-]*)/gm))
    if (name !== 'help') found.push(...(await listCommands(commands, [...path, name])));
  return found;
}

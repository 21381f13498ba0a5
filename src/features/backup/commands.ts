import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { readVariable } from '../../catalog/index.js';
import { systemClock } from '../../core/system.js';
import { count } from '../../core/wording.js';
import { backUp, type Backup } from '../../store/backup.js';
import { displayPath, print, printJson } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';
import type { Restoration, RestoreOptions } from './restore/restore.js';

/** `backup` and `restore` start no app, which would create or migrate the state. */
export function addBackup(program: Command): void {
  program
    .command('backup')
    .description('copy the state to a new file; the bot may keep running')
    .argument('<file>')
    .action(async (file: string, _options: object, command: Command) => {
      const backup = await backUp(loadProject(command).config.state, resolve(file));
      (wantsJson(command) ? printJson : printBackup)(backup);
    });

  program
    .command('restore')
    .description('put a backup in place of the state, which is kept beside it')
    .argument('<file>')
    .addOption(
      new Option('--unfinished <choice>', "what to do with the backup's unfinished runs").choices([
        'resume',
        'cancel',
      ]),
    )
    .action(async (file: string, options: Pick<RestoreOptions, 'unfinished'>, command: Command) => {
      const { config, env } = loadProject(command);
      const { restore } = await import('./restore/restore.js');
      const restoration = await restore(resolve(file), config.state, {
        ...options,
        clock: systemClock,
        signingKey: readVariable(env, 'SKILLRAIL_AUDIT_KEY'),
      });
      (wantsJson(command) ? printJson : printRestoration)(restoration);
    });
}

function printBackup({ file, bytes, format, runs, head }: Backup): void {
  print(
    `Saved ${displayPath(file)}: ${count(runs, 'run')}, ${count(bytes, 'byte')}, format ${format}.`,
  );
  if (head) print(`Head: ${head}`);
}

function printRestoration(restoration: Restoration): void {
  const {
    state,
    replaced,
    resumed,
    cancelled,
    owing,
    lost_cleanups: lost,
    discarded_alerts: alerts,
  } = restoration;
  const lines = [
    `Restored ${displayPath(state)}.`,
    replaced && `What was there is now ${displayPath(replaced)}.`,
    resumed.length > 0 && `These runs will carry on: ${resumed.join(', ')}`,
    cancelled.length > 0 &&
      `These runs were cancelled, and may have made their writes: ${cancelled.join(', ')}`,
    owing.length > 0 &&
      `These may owe a clean-up, and stay open until an admin settles it: ${owing.join(', ')}`,
    lost.length > 0 &&
      `These later runs had written, and had yet to run their "finally" steps. Read them in the replaced file, and clean up by hand: ${lost.join(', ')}`,
    alerts > 0 && `Discarded ${count(alerts, 'alert')} that the backup had yet to act on.`,
    'Check the log with: skillrail audit verify',
  ];
  print(lines.filter(Boolean).join('\n'));
}

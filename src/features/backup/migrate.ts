import type { Command } from 'commander';
import { invalidInput } from '../../core/errors.js';
import { systemClock } from '../../core/system.js';
import { count } from '../../core/wording.js';
import { isPostgres } from '../../store/location.js';
import { exitCode } from '../../terminal/exit-codes.js';
import { displayPath, print, printJson, stateName } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';
import { printVerification, verifyState } from '../audit/verify/command.js';

export function addMigrate(program: Command): void {
  program
    .command('migrate')
    .description('move the state from its SQLite file to PostgreSQL; stop the bot first')
    .requiredOption('--to <url>', 'an empty database, as postgres://user@host/name')
    .action(async ({ to }: { to: string }, command: Command) => {
      const { config, env } = loadProject(command);
      assertDirection(config.state, to);
      const { moveToPostgres } = await import('../../store/postgres/move.js');
      const move = await moveToPostgres(config.state, to, systemClock);
      const verification = await verifyState(to, env);
      if (!verification.ok) process.exitCode = exitCode.failed;
      if (wantsJson(command)) return printJson({ ...move, verification });
      print(
        `Moved the state to ${move.to}, with ${count(move.unfinished_runs, 'unfinished run')}.`,
      );
      printVerification(verification);
      print(
        `The file is kept as ${displayPath(move.kept)}. Now set "state" in the config to the URL.`,
      );
    });
}

function assertDirection(from: string, to: string): void {
  if (!isPostgres(to) || !URL.canParse(to)) {
    throw invalidInput(
      '--to is not a PostgreSQL URL.',
      'Write postgres://user@host/name, and put the password in PGPASSWORD.',
    );
  }
  if (isPostgres(from)) {
    throw invalidInput(
      `The state is in ${stateName(from)} already.`,
      'Only a SQLite file is moved. "skillrail backup" makes one of any state.',
    );
  }
}

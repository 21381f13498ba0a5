import type { Command } from 'commander';
import { count } from '../../core/wording.js';
import type { Cli } from '../../terminal/cli.js';
import { print, printJson } from '../../terminal/output.js';
import type { Pruning, Retention } from './retention.js';

export function addPrune(program: Command, cli: Cli<Retention>): void {
  program
    .command('prune')
    .description('drop the inputs, results and files of runs older than limits.artifact_days')
    .option('--dry-run', 'say how much would be dropped')
    .action(({ dryRun = false }: { dryRun?: boolean }, command: Command) =>
      cli[dryRun ? 'read' : 'write'](command, async ({ api, json }) => {
        const pruning = await (dryRun ? api.preview() : api.prune());
        if (json) printJson({ ...pruning, dry_run: dryRun });
        else printPruning(pruning, dryRun);
      }),
    );
}

function printPruning({ runs, bytes, ended_before }: Pruning, dryRun: boolean): void {
  print(
    `${dryRun ? 'Would drop' : 'Dropped'} ${count(bytes, 'byte')} of ${count(runs, 'run')} that ended before ${ended_before}.`,
  );
}

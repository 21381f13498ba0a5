import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { PolicyOutcome, Simulation } from '../../authoring/simulate/index.js';
import { zonedIso } from '../../core/time.js';
import { count, listOf } from '../../core/wording.js';
import { toQuery, withFilters, type FilterOptions } from '../../features/audit/commands.js';
import { exitCode } from '../../terminal/exit-codes.js';
import { print, printJson, printTable } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';

export function addPolicy(program: Command): void {
  const simulate = program
    .command('policy')
    .description('try policies out')
    .command('simulate')
    .description(
      'judge past calls by the policies on disk, and list the decisions that would change',
    )
    .option('--policies <path...>', "files or folders to use instead of the config's");
  withFilters(simulate, ['skill', 'user', 'tool', 'since', 'until']).action(
    async (options: FilterOptions & { policies?: string[] }, command: Command) => {
      const { config } = loadProject(command);
      const policies = options.policies?.map((path) => resolve(path)) ?? config.policies;
      const { obstacles, simulatePolicies } = await import('../../authoring/simulate/index.js');
      const result = await simulatePolicies({ ...config, policies }, toQuery(options));
      if (result.changes.length > 0) process.exitCode = exitCode.failed;
      if (wantsJson(command)) return printJson(result);

      printChanges(result, config.timezone);
      for (const [obstacle, why] of Object.entries(obstacles)) {
        const calls = result.not_judged[obstacle as keyof typeof obstacles];
        if (calls) print(`Not judged, because ${why}: ${count(calls, 'call')}.`);
      }
    },
  );
}

function printChanges({ changes, calls, runs }: Simulation, timezone: string): void {
  if (changes.length > 0) {
    printTable(
      ['RUN', 'WHEN', 'SKILL', 'BY', 'CALL', 'TOOL', 'THEN', 'NOW', 'WHY'],
      changes.map(({ run_id, timestamp, skill, user_id, call, tool, before, after }) => [
        run_id,
        zonedIso(Date.parse(timestamp), timezone),
        skill,
        user_id,
        call,
        tool,
        decisionOf(before),
        decisionOf(after),
        after.policy ? `${after.policy}: ${after.reason}` : `${before.policy} no longer decides.`,
      ]),
    );
    print('');
  }
  const judged = `${count(calls, 'call')} of ${count(runs, 'run')}`;
  if (runs === 0) print('No past run matches, so nothing was judged.');
  else print(`Judged ${judged}: ${count(changes.length, 'decision')} would change.`);
}

function decisionOf({ decision, approvers }: PolicyOutcome): string {
  const people = (approvers ?? []).map(({ role, quorum }) => `${quorum} of ${role}`);
  return people.length > 0 ? `${decision} (${listOf(people)})` : decision;
}

import type { Command } from 'commander';
import { pausedName } from '../../core/pause.js';
import { zonedIso } from '../../core/time.js';
import { pauseDocument } from '../../service/run-document.js';
import type { Cli, CommandContext } from '../../terminal/cli.js';
import { print, printJson, printTable } from '../../terminal/output.js';
import type { Pauses } from './pauses.js';

const switches = {
  pause: {
    description: 'stop a skill, or all skills, from starting runs and making calls',
    done: 'Paused',
  },
  resume: { description: 'lift a pause, and let its runs go on', done: 'Resumed' },
};

export function addPause(program: Command, cli: Cli<Pauses>): void {
  for (const action of ['pause', 'resume'] as const) {
    const { description, done } = switches[action];
    program
      .command(action)
      .description(description)
      .argument('[skill]', 'without it, all skills')
      .requiredOption('--as <admin>', 'who decides: a Slack user id or an email')
      .option('--reason <text>', 'why, for everyone who is turned away and for the audit trail')
      .action(
        (typed: string | undefined, options: { as: string; reason?: string }, command: Command) =>
          cli.write(command, async (context) => {
            const skill = typed?.replace(/^\//, '') ?? null;
            await context.api[action](skill, { id: options.as, via: 'cli' }, options.reason);
            if (!context.json) print(`${done} ${pausedName(skill)}.\n`);
            await list(context);
          }),
      );
  }
  program
    .command('pauses')
    .description('list what is paused')
    .action((_: unknown, command: Command) => cli.read(command, list));
}

async function list({ api, config, json }: CommandContext<Pauses>): Promise<void> {
  const pauses = await api.report();
  if (json)
    return printJson(pauses.map((it) => ({ ...pauseDocument(it), held_runs: it.heldRuns })));
  if (pauses.length === 0) return print('Nothing is paused.');
  printTable(
    ['PAUSED', 'SINCE', 'BY', 'HELD RUNS', 'REASON'],
    pauses.map(({ skill, at, by, heldRuns, reason }) => [
      pausedName(skill),
      zonedIso(at, config.timezone),
      by.name ?? by.id,
      String(heldRuns),
      reason ?? '',
    ]),
  );
}

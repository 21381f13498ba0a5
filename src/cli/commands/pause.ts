import type { Command } from 'commander';
import { pausedName } from '../../core/pause.js';
import { zonedIso } from '../../core/time.js';
import { pauseDocument } from '../../service/run-document.js';
import { print, printJson, printTable } from '../../terminal/output.js';
import { withReader, withSession, type ReadSession } from '../session.js';

const switches = {
  pause: {
    description: 'stop a skill, or all skills, from starting runs and making calls',
    done: 'Paused',
  },
  resume: { description: 'lift a pause, and let its runs go on', done: 'Resumed' },
};

export function addPause(program: Command): void {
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
          withSession(command, async (session) => {
            const skill = typed?.replace(/^\//, '') ?? null;
            await session.app.pauses[action](skill, { id: options.as, via: 'cli' }, options.reason);
            if (!session.json) print(`${done} ${pausedName(skill)}.\n`);
            await list(session);
          }),
      );
  }
  program
    .command('pauses')
    .description('list what is paused')
    .action((_: unknown, command: Command) => withReader(command, list));
}

async function list({ app, json }: ReadSession): Promise<void> {
  const pauses = await app.pauses.report();
  if (json)
    return printJson(pauses.map((it) => ({ ...pauseDocument(it), held_runs: it.heldRuns })));
  if (pauses.length === 0) return print('Nothing is paused.');
  printTable(
    ['PAUSED', 'SINCE', 'BY', 'HELD RUNS', 'REASON'],
    pauses.map(({ skill, at, by, heldRuns, reason }) => [
      pausedName(skill),
      zonedIso(at, app.config.timezone),
      by.name ?? by.id,
      String(heldRuns),
      reason ?? '',
    ]),
  );
}

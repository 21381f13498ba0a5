import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import { describeNeeds } from '../../catalog/index.js';
import { explain, alwaysEndsRun, expectedError } from '../../core/errors.js';
import type { Actor } from '../../core/people.js';
import { endStatusOf, type RunId } from '../../core/run.js';
import { exitCodeFor } from '../../terminal/exit-codes.js';
import { printJson, say } from '../../terminal/output.js';
import { parseInputs } from '../inputs.js';
import { reportRun } from '../print-run.js';
import { withSession, type Session } from '../session.js';

interface Options {
  as: string;
  input?: string[];
  dryRun?: boolean;
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description('run a skill')
    .argument('<skill>')
    .requiredOption('--as <user>', 'who is asking: a Slack user id or an email')
    .option('-i, --input <name=value>', 'an input; repeat for more', (pair, pairs?: string[]) => [
      ...(pairs ?? []),
      pair,
    ])
    .option(
      '--dry-run',
      'do the reads, and show each write with its policy decision instead of sending it',
    )
    .action((skill: string, options: Options, command: Command) =>
      withSession(command, (session) => run(session, skill, options)),
    );
}

async function run(session: Session, skill: string, options: Options): Promise<void> {
  const { app, json } = session;
  const actor: Actor = { id: options.as, via: 'cli' };
  const found = app.skills.all().find(({ name }) => name === skill.replace(/^\//, ''));
  const inputs = parseInputs(options.input ?? [], found);

  let id: RunId;
  try {
    ({ id } = await app.runs.start({
      skill,
      inputs,
      actor,
      dedupeKey: `cli:${randomUUID()}`,
      dryRun: options.dryRun,
    }));
  } catch (caught) {
    const error = expectedError(caught);
    if (!json || !alwaysEndsRun(error)) throw error;
    process.exitCode = exitCodeFor(error.code);
    const nothing = {
      run_id: null,
      outputs: {},
      approval_id: null,
      total_cost_usd: 0,
      total_api_calls: 0,
    };
    return printJson({
      ...nothing,
      status: endStatusOf(error),
      error: explain(error),
      error_code: error.code,
    });
  }

  const needs = app.skills.all().flatMap((one) => (one.name === skill && describeNeeds(one)) || []);
  needs.forEach(say);

  const cancel = (): void => {
    say('Cancelling. Ctrl-C again leaves at once.');
    app.runs.cancel(id, actor).catch((error: unknown) => say(explain(expectedError(error))));
  };
  process.once('SIGINT', cancel);
  try {
    await reportRun(session, await session.follow(id));
  } finally {
    process.off('SIGINT', cancel);
  }
}

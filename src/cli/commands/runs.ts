import { Option, type Command } from 'commander';
import { SkillrailError } from '../../core/errors.js';
import { formatUsd } from '../../core/money.js';
import { OPERATOR, type Actor } from '../../core/people.js';
import { statusInWords } from '../../core/request.js';
import { endStatuses, liveStatuses, type RunId, type RunStatus } from '../../core/run.js';
import { zonedIso } from '../../core/time.js';
import { count } from '../../core/wording.js';
import { withFailedItems } from '../../service/items.js';
import { print, printJson, printTable } from '../../terminal/output.js';
import { parseCount } from '../parse.js';
import { printRun, reportRun, runDocument } from '../print-run.js';
import { printSources } from '../print-sources.js';
import { stepLine } from '../progress.js';
import { saveArtifacts } from '../save-artifacts.js';
import { withReader, withSession, type Session, type ReadSession } from '../session.js';
import { addReplay } from './runs-replay.js';

interface ListOptions {
  skill?: string;
  user?: string;
  status?: RunStatus;
  owed?: boolean;
  limit: string;
}

interface ResumeOptions {
  as?: string;
  retry?: boolean;
  markDone?: boolean;
}

export function addRuns(program: Command): void {
  const runs = program.command('runs').description('look at runs, and move them on');
  runs
    .command('list')
    .description('list runs, newest first')
    .option('--skill <name>', 'only this skill')
    .option('--user <id>', 'the requester')
    .addOption(
      new Option('--status <status>', 'only runs with this status').choices([
        ...liveStatuses,
        ...endStatuses,
      ]),
    )
    .addOption(
      new Option('--owed', 'every run that owes a clean-up, oldest first').conflicts([
        'skill',
        'user',
        'status',
        'limit',
      ]),
    )
    .option('--limit <count>', 'how many to show', '50')
    .action((options: ListOptions, command: Command) =>
      withReader(command, (session) => list(session, options)),
    );
  runs
    .command('show')
    .description("show a run's steps, result and files")
    .argument('<run>')
    .option('--save <folder>', 'save its files there')
    .action((id: string, options: { save?: string }, command: Command) =>
      withReader(command, (session) => show(session, id, options.save)),
    );
  runs
    .command('resume')
    .description('carry on with a run that was interrupted, or whose wait is over')
    .argument('<run>')
    .addOption(
      new Option(
        '--retry',
        'send the write that is in doubt, or the clean-up that is owed, again',
      ).conflicts('markDone'),
    )
    .option('--mark-done', 'go on as if that write had happened')
    .option('--as <user>', 'who decides, for --retry and --mark-done')
    .action((id: string, options: ResumeOptions, command: Command) =>
      withSession(command, (session) => resume(session, id, options)),
    );
  runs
    .command('cancel')
    .description('cancel a run; its "finally" steps still run')
    .argument('<run>')
    .option('--as <user>', 'who cancels it')
    .action((id: string, options: { as?: string }, command: Command) =>
      withSession(command, (session) =>
        cancel(session, id, options.as ? { id: options.as, via: 'cli' } : OPERATOR),
      ),
    );
  addReplay(runs);
}

async function list(
  session: ReadSession,
  { skill, user, status, owed, limit }: ListOptions,
): Promise<void> {
  const { runs, config } = session.app;
  const found = owed
    ? await runs.owing()
    : await runs.list({
        skill,
        requester: user,
        statuses: status && [status],
        limit: parseCount(limit, '--limit'),
      });
  if (session.json)
    return printJson(await Promise.all(found.map((run) => runDocument(session, run))));
  printTable(
    ['RUN', 'REQUESTED', 'SKILL', 'BY', 'STATUS', 'COST'],
    found.map((run) => [
      run.id,
      zonedIso(run.requestedAt, config.timezone),
      run.skill.name,
      run.requester.id,
      (run.status === 'rejected' ? statusInWords(run.status, run.requests) : run.status) +
        withFailedItems(run) +
        (run.owed.length > 0 ? ', clean-up owed' : ''),
      formatUsd(run.spent.cost),
    ]),
  );
}

async function show(session: ReadSession, id: RunId, folder: string | undefined): Promise<void> {
  const run = await session.app.runs.view(id);
  if (folder) await saveArtifacts(session, run, folder);
  if (session.json) return printJson(await runDocument(session, run));
  const inputs = run.droppedAt ? '' : ` ${JSON.stringify(run.inputs)}`;
  print(`/${run.skill.name}${inputs}, by ${run.requester.id}\n`);
  for (const step of run.steps) print(stepLine(step));
  if (run.artifacts.length > 0) {
    print('');
    printTable(
      ['STEP', 'FILE', 'SIZE'],
      run.artifacts.map(({ step, name, bytes }) => [step, name, count(bytes, 'byte')]),
    );
  }
  printSources(run);
  printRun(run);
}

async function resume(
  session: Session,
  id: RunId,
  { as, retry, markDone }: ResumeOptions,
): Promise<void> {
  const { runs } = session.app;
  const run = await runs.view(id);
  if (retry || markDone) {
    const request = run.requests.find(
      ({ kind, status }) => kind === 'attention' && status === 'open',
    );
    if (!request)
      throw new SkillrailError(
        'conflict',
        `Run ${id} has no open request about a write in doubt or an owed clean-up.`,
      );
    if (!as)
      throw new SkillrailError(
        'invalid_input',
        '--retry and --mark-done are decisions, so the audit trail must name who made them.',
        { fix: 'Add --as <user>.' },
      );
    await runs.decide(
      request.id,
      { id: as, via: 'cli' },
      { choice: retry ? 'retry' : 'mark_done' },
    );
  }
  await reportRun(session, await session.resume(id));
}

async function cancel(session: Session, id: RunId, actor: Actor): Promise<void> {
  await session.app.runs.cancel(id, actor);
  const run = await session.resume(id);
  await reportRun(session, run);
  // A cancelled run is this command's success.
  if (run.status === 'cancelled') process.exitCode = 0;
}

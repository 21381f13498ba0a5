import type { Command } from 'commander';
import type { Choice } from '../../core/request.js';
import { print, printJson } from '../../terminal/output.js';
import { describeRequest, reportRun } from '../print-run.js';
import { withReader, withSession, type ReadSession } from '../session.js';

const REASON = ['--reason <text>', 'why, for the requester and the audit trail'] as const;

export function addApprovals(program: Command): void {
  const approvals = program
    .command('approvals')
    .description('list and decide the requests that runs wait for');
  approvals
    .command('list')
    .description('list the open requests')
    .option('--as <user>', 'only those that this person may decide')
    .action((options: { as?: string }, command: Command) =>
      withReader(command, (session) => list(session, options.as)),
    );
  for (const choice of ['approve', 'reject'] as const) {
    for (const command of [approvals.command(choice), program.command(choice, { hidden: true })])
      addDecision(command, choice, `${choice} a request, and carry on with its run`).option(
        ...REASON,
      );
  }
  addDecision(
    approvals.command('send'),
    'send',
    'send a draft as it is, and carry on with its run',
  );
  addDecision(approvals.command('revise'), 'revise', 'have a draft written again').requiredOption(
    '--feedback <text>',
    'what should change',
  );
  addDecision(
    approvals.command('discard'),
    'discard',
    'discard a draft, which ends its run',
  ).option(...REASON);
}

function addDecision(command: Command, choice: Choice, description: string): Command {
  return command
    .description(description)
    .argument('<id>', "the request's number")
    .requiredOption('--as <user>', 'who decides: a Slack user id or an email')
    .action((id: string, options: { as: string; reason?: string; feedback?: string }) =>
      withSession(command, async (session) => {
        const answer = { choice, reason: options.feedback ?? options.reason };
        const run = await session.app.runs.decide(id, { id: options.as, via: 'cli' }, answer);
        await reportRun(session, await session.resume(run.id));
      }),
    );
}

async function list({ app, json }: ReadSession, user: string | undefined): Promise<void> {
  const runs = await app.runs.awaiting(user ? { id: user, via: 'cli' } : undefined);
  const open = runs.flatMap((run) =>
    run.requests.filter(({ status }) => status === 'open').map((request) => ({ run, request })),
  );
  if (!json)
    return print(
      open.map(({ run, request }) => describeRequest(run, request)).join('\n\n') ||
        'Nothing is waiting for a decision.',
    );
  printJson(
    open.map(({ run, request }) => ({
      id: request.id,
      approval_id: request.id,
      kind: request.kind,
      run_id: run.id,
      skill: run.skill.name,
      requester: run.requester.id,
      step: request.step,
      tool: request.tool,
      arguments: request.arguments,
      marked_arguments: request.shown?.arguments,
      summary: request.summary ?? null,
      requirements: request.requirements.map(({ policy, reason, role, quorum }) => ({
        policy,
        reason,
        approver_role: role,
        quorum,
      })),
      ...(request.review && {
        review: {
          round: request.review.round,
          revisions_left: request.review.revisionsLeft,
          role: request.review.role ?? null,
          setback: request.review.setback ?? null,
        },
      }),
      approved_by: request.votes.map(({ person }) => person.id),
      expires_at: request.expiresAt && new Date(request.expiresAt).toISOString(),
    })),
  );
}

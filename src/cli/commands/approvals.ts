import type { Command } from 'commander';
import type { Choice } from '../../core/request.js';
import { print, printJson } from '../output.js';
import { describeRequest, reportRun } from '../print-run.js';
import { withSession, type Session } from '../session.js';

export function addApprovals(program: Command): void {
  const approvals = program
    .command('approvals')
    .description('list and decide the requests that runs wait for');
  approvals
    .command('list')
    .description('list the open requests')
    .option('--as <user>', 'only those that this person may decide')
    .action((options: { as?: string }, command: Command) =>
      withSession(command, (session) => list(session, options.as)),
    );
  for (const choice of ['approve', 'reject'] as const) {
    addDecision(approvals.command(choice), choice);
    addDecision(program.command(choice, { hidden: true }), choice);
  }
}

function addDecision(command: Command, choice: Choice): void {
  command
    .description(`${choice} a request, and carry on with its run`)
    .argument('<id>', "the request's number")
    .requiredOption('--as <user>', 'who decides: a Slack user id or an email')
    .option('--reason <text>', 'why, for the requester and the audit trail')
    .action((id: string, { as, reason }: { as: string; reason?: string }) =>
      withSession(command, async (session) => {
        const run = await session.app.runs.decide(id, { id: as, via: 'cli' }, { choice, reason });
        await reportRun(session, await session.follow(run.id));
      }),
    );
}

async function list({ app, json }: Session, user: string | undefined): Promise<void> {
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
      summary: request.summary ?? null,
      requirements: request.requirements.map(({ policy, reason, role, quorum }) => ({
        policy,
        reason,
        approver_role: role,
        quorum,
      })),
      approved_by: request.votes.map(({ person }) => person.id),
      expires_at: request.expiresAt && new Date(request.expiresAt).toISOString(),
    })),
  );
}

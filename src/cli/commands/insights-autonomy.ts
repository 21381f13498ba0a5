import type { Command } from 'commander';
import { isStale, listDocs, type Doc } from '../../catalog/docs.js';
import { OPERATOR } from '../../core/people.js';
import { zonedIso } from '../../core/time.js';
import { describeEvidence, type StepStanding } from '../../insights/autonomy.js';
import { print, printJson, printTable } from '../../terminal/output.js';
import { withReader, withSession, type Session, type ReadSession } from '../session.js';

const RECENT_CHANGES = 20;

interface AutonomyReport {
  steps: StepStanding[];
  changes: (Record<'at' | 'skill' | 'step' | 'level', string> &
    Record<'by' | 'reason', string | null>)[];
  staleDocs: Pick<Doc, 'path' | 'verified'>[];
}

export function addAutonomy(insights: Command): void {
  insights
    .command('autonomy')
    .description(
      "people's decisions on each step, the promotions that they justify, and stale docs",
    )
    .action((_options, command: Command) =>
      withReader(command, async (session) => {
        const report = await readAutonomy(session);
        if (session.json) printJson(autonomyDocument(report));
        else printAutonomy(report);
      }),
    );

  const decision = (
    name: string,
    description: string,
    decide: (session: Session, skill: string, step: string, as: string) => Promise<string>,
  ): void => {
    insights
      .command(name)
      .description(description)
      .argument('<skill>')
      .argument('<step>')
      .requiredOption('--as <user>', 'the admin who decides')
      .action((skill: string, step: string, { as }: { as: string }, command: Command) =>
        withSession(command, async (session) => {
          const level = await decide(session, skill, step, as);
          if (session.json) printJson({ skill, step, level });
          else print(`The step "${step}" of /${skill} is now: ${level}.`);
        }),
      );
  };
  decision('promote', 'accept the proposal for a step', ({ app }, skill, step, id) =>
    app.autonomy.promote({ skill, step }, { id, via: 'cli' }),
  );
  decision('demote', 'put a step back to what its skill says', async ({ app }, skill, step, id) => {
    await app.autonomy.demote({ skill, step }, { id, via: 'cli' });
    return 'as written';
  });
}

export async function readAutonomy({ app }: ReadSession): Promise<AutonomyReport> {
  const { timezone } = app.config;
  const steps = await app.autonomy.report(OPERATOR);
  const changes = (await app.store.autonomy.changes(RECENT_CHANGES)).map(
    ({ at, skill, step, level, by, reason }) => ({
      at: zonedIso(at, timezone),
      skill,
      step,
      level: level ?? 'as written',
      by: by?.id ?? null,
      reason: reason ?? null,
    }),
  );
  const staleDocs = listDocs(app.config)
    .filter((doc) => isStale(doc, app.ports.clock.now()))
    .map(({ path, verified }) => ({ path, verified }));
  return { steps, changes, staleDocs };
}

export function autonomyDocument({ steps, changes, staleDocs }: AutonomyReport): object {
  return { steps: steps.map(stepDocument), changes, stale_docs: staleDocs };
}

export function printAutonomy({ steps, changes, staleDocs }: AutonomyReport): void {
  printTable(
    ['SKILL', 'STEP', 'LEVEL', 'DECISIONS', 'APPROVED', 'REVISIONS', 'FAILURES'],
    steps.map(
      ({ skill, step, level, isPromoted, decisions, approvalRate, revisions, failures }) => [
        skill,
        step,
        isPromoted ? `${level} (promoted)` : level,
        String(decisions),
        approvalRate === undefined ? '' : `${Math.floor(approvalRate * 1000) / 10}%`,
        String(revisions),
        String(failures),
      ],
    ),
  );
  const notes = [
    ...steps
      .filter(({ proposal }) => proposal)
      .map(
        (one) =>
          `Proposed: ${one.skill} ${one.step} to ${one.proposal}, on ${describeEvidence(one)}.\n  skillrail insights promote ${one.skill} ${one.step} --as <admin>`,
      ),
    ...changes.map(
      ({ at, skill, step, level, by, reason }) =>
        `${at} ${skill} ${step}: ${level}. ${reason ?? `Decided by ${by}.`}`,
    ),
    ...staleDocs.map(({ path, verified }) => `Stale: ${path} was last verified on ${verified}.`),
  ];
  if (notes.length > 0) print(`\n${notes.join('\n')}`);
}

function stepDocument({
  skill,
  step,
  level,
  isPromoted,
  decisions,
  approvals,
  approvalRate,
  revisions,
  failures,
  proposal,
}: StepStanding): object {
  return {
    skill,
    step,
    level,
    promoted: isPromoted,
    decisions,
    approvals,
    approval_rate: approvalRate ?? null,
    revisions,
    failures,
    proposal: proposal ?? null,
  };
}

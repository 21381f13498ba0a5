import type { Command } from 'commander';
import { OPERATOR } from '../../core/people.js';
import { commandGroup, type Cli } from '../../terminal/cli.js';
import { print, printJson, printTable } from '../../terminal/output.js';
import type { Autonomy, AutonomyOverview } from './autonomy.js';
import { describeEvidence, type StepStats } from './report.js';

export function addAutonomy(program: Command, cli: Cli<Autonomy>): void {
  const insights = commandGroup(program, 'insights');
  insights
    .command('autonomy')
    .description(
      "people's decisions on each step, the promotions that they justify, and stale docs",
    )
    .action((_options, command: Command) =>
      cli.read(command, async ({ api, json }) => {
        const report = await api.overview(OPERATOR);
        if (json) printJson(autonomyDocument(report));
        else printAutonomy(report);
      }),
    );

  const decision = (
    name: string,
    description: string,
    decide: (api: Autonomy, skill: string, step: string, as: string) => Promise<string>,
  ): void => {
    insights
      .command(name)
      .description(description)
      .argument('<skill>')
      .argument('<step>')
      .requiredOption('--as <user>', 'the admin who decides')
      .action((skill: string, step: string, { as }: { as: string }, command: Command) =>
        cli.write(command, async ({ api, json }) => {
          const level = await decide(api, skill, step, as);
          if (json) printJson({ skill, step, level });
          else print(`The step "${step}" of /${skill} is now: ${level}.`);
        }),
      );
  };
  decision('promote', 'accept the proposal for a step', (api, skill, step, id) =>
    api.promote({ skill, step }, { id, via: 'cli' }),
  );
  decision('demote', 'put a step back to what its skill says', async (api, skill, step, id) => {
    await api.demote({ skill, step }, { id, via: 'cli' });
    return 'as written';
  });
}

export function autonomyDocument({ steps, changes, staleDocs }: AutonomyOverview): object {
  return { steps: steps.map(stepDocument), changes, stale_docs: staleDocs };
}

export function printAutonomy({ steps, changes, staleDocs }: AutonomyOverview): void {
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

function stepDocument(stats: StepStats): object {
  return {
    skill: stats.skill,
    step: stats.step,
    level: stats.level,
    promoted: stats.isPromoted,
    decisions: stats.decisions,
    approvals: stats.approvals,
    approval_rate: stats.approvalRate ?? null,
    revisions: stats.revisions,
    failures: stats.failures,
    proposal: stats.proposal ?? null,
  };
}

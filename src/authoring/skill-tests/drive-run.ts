import type { App } from '../../app/app.js';
import type { Skill } from '../../catalog/index.js';
import { explain, SkillrailError, expectedError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { hasEnded, type RunId } from '../../core/run.js';
import { openRequestOf } from '../../service/run-document.js';
import type { RequestView, RunView } from '../../service/run-view.js';
import type { CannedAnswers } from './canned-answers.js';
import { differences } from './compare.js';
import { startFromRun } from './from-run.js';
import { observeRefusal, observeRun } from './observe.js';
import type { ScriptedApproval, SkillCase } from './skill-case.js';
import type { StoppedClock } from './test-app.js';
import type { TestPeople } from './test-people.js';

interface CaseRun {
  app: App;
  test: SkillCase;
  people: TestPeople;
  clock: StoppedClock;
  canned: CannedAnswers;
}

/** Starts the skill, answers its requests as the case says, and moves the clock past its waits. */
export async function driveRun(
  caseRun: CaseRun,
  skill: Skill,
): Promise<{ observed: JsonObject; problems: string[] }> {
  const { app, test, canned } = caseRun;
  const id = await start(caseRun, skill).catch(expectedError);
  if (id instanceof Error)
    return {
      observed: observeRefusal(id),
      problems: test.approvals.map((_, i) => unusedApproval(i)),
    };

  const problems = await (test.improvise ? answerAll : answerAsScripted)(caseRun, id);
  const run = await runUntilBlocked(caseRun, id);
  const request = openRequestOf(run);
  if (request && run.status !== test.expected.status) {
    const policies = request.requirements.map(({ policy }) => ` (${policy})`).join('');
    problems.push(
      `The step "${request.step}" waits for ${request.kind}${policies}, and "approvals" has no answer left.`,
    );
  }
  return { observed: await observeRun(app, run, canned.calls), problems };
}

async function start({ app, test }: CaseRun, skill: Skill): Promise<RunId> {
  const { user, inputs, alert, fromRun, name } = test;
  if (alert) return app.alerts.fire(skill.name, alert);
  if (fromRun) return startFromRun(app, fromRun, { skill, inputs, user });
  const actor = { id: user.id, via: 'cli' } as const;
  return (await app.runs.start({ skill: skill.name, inputs, actor, dedupeKey: name })).id;
}

/** Each scripted answer goes to the next request. Returns the problems. */
async function answerAsScripted(caseRun: CaseRun, id: RunId): Promise<string[]> {
  const problems: string[] = [];
  for (const entry of caseRun.test.approvals.entries()) {
    const request = openRequestOf(await runUntilBlocked(caseRun, id));
    problems.push(
      ...(request ? await answer(caseRun, entry, request) : [unusedApproval(entry[0])]),
    );
  }
  return problems;
}

/** A request takes the next answer that is for its step, or else whoever was asked approves. */
async function answerAll(caseRun: CaseRun, id: RunId): Promise<string[]> {
  const left = new Set(caseRun.test.approvals.entries());
  for (;;) {
    const request = openRequestOf(await runUntilBlocked(caseRun, id));
    if (!request) return [];
    const entry = [...left].find(([, { step = request.step }]) => step === request.step);
    const voter = request.asked.find((asked) =>
      request.votes.every(({ person }) => person.id !== asked),
    );
    if (entry) {
      left.delete(entry);
      const problems = await answer(caseRun, entry, request);
      if (problems.length > 0) return problems;
    } else if (voter && request.kind !== 'attention') {
      await caseRun.app.runs.decide(request.id, { id: voter, via: 'cli' }, { choice: 'approve' });
    } else return [];
  }
}

/** Runs until the run ends or needs a person. Every wait passes at once. */
async function runUntilBlocked({ app, clock }: CaseRun, id: RunId): Promise<RunView> {
  for (;;) {
    await app.worker.settle(id);
    const run = await app.runs.view(id);
    const until = (run.delays[0] ?? run.steps.find((step) => step.until !== undefined))?.until ?? 0;
    if (hasEnded(run.status) || until <= clock.time) return run;
    clock.time = until;
  }
}

async function answer(
  caseRun: CaseRun,
  [position, approval]: [number, ScriptedApproval],
  request: RequestView,
): Promise<string[]> {
  const label = `approvals[${position}]`;
  const problems = mismatches(label, approval, request);
  await decide(caseRun, position, approval, request).catch((error: unknown) =>
    problems.push(`${label} was not accepted: ${explain(expectedError(error))}`),
  );
  return problems;
}

async function decide(
  { app, people, clock }: CaseRun,
  position: number,
  { decision, reason }: ScriptedApproval,
  request: RequestView,
): Promise<void> {
  if (decision !== 'expire') {
    const actor = { id: people.decider(position).id, via: 'cli' } as const;
    await app.runs.decide(request.id, actor, { choice: decision, reason });
  } else if (request.expiresAt === null) {
    throw new SkillrailError('invalid_input', 'A write whose outcome is unknown never expires.');
  } else clock.time = request.expiresAt;
}

function unusedApproval(position: number): string {
  return `approvals[${position}] was not used: nobody was asked.`;
}

function mismatches(
  label: string,
  { step, policy, draft }: ScriptedApproval,
  request: RequestView,
): string[] {
  const policies = request.requirements.map((requirement) => requirement.policy);
  return [
    ...(step ? differences(`${label}.step`, step, request.step) : []),
    ...(draft === undefined ? [] : differences(`${label}.draft`, draft, request.arguments)),
    ...(policy && !policies.includes(policy)
      ? differences(`${label}.policy`, policy, policies)
      : []),
  ];
}

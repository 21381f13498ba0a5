import type { App } from '../app.js';
import { explain, SkillrailError, understood } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Clock } from '../core/ports.js';
import { hasEnded, type RunId } from '../core/run.js';
import { systemClock } from '../core/system.js';
import type { RequestView, RunView } from '../service/run-view.js';
import type { Cast } from './cast.js';
import { differences } from './compare.js';
import { observeRefusal, observeRun } from './observe.js';
import type { Playback } from './playback.js';
import type { ScriptedApproval, SkillCase } from './skill-case.js';

/** Stands still until it is moved. Time limits run in real time, so runaway code is still stopped. */
export class StoppedClock implements Clock {
  constructor(public time: number) {}

  now = (): number => this.time;
  sleep = (ms: number, signal?: AbortSignal): Promise<void> => systemClock.sleep(ms, signal);
}

interface Rehearsal {
  app: App;
  test: SkillCase;
  cast: Cast;
  clock: StoppedClock;
  playback: Playback;
}

/** Starts the skill, and plays the parts of its approvers and of time. */
export async function rehearse(
  rehearsal: Rehearsal,
  skill: string,
): Promise<{ observed: JsonObject; problems: string[] }> {
  const { app, test, playback } = rehearsal;
  const actor = { id: test.user.id, via: 'cli' } as const;
  const starting = test.alert
    ? app.triggers.fire(skill, test.alert)
    : app.runs
        .start({ skill, inputs: test.inputs, actor, dedupeKey: test.name })
        .then(({ id }) => id);
  const started = await starting.catch(understood);
  if (started instanceof Error) {
    return {
      observed: observeRefusal(started),
      problems: test.approvals.map((_, i) => unasked(i)),
    };
  }

  const problems: string[] = [];
  let run = await carryOn(rehearsal, started);
  for (const [position, approval] of test.approvals.entries()) {
    const request = openRequest(run);
    const label = `approvals[${position}]`;
    if (!request) {
      problems.push(unasked(position));
      continue;
    }
    problems.push(...mismatches(label, approval, request));
    await answer(rehearsal, position, approval, request).catch((error: unknown) =>
      problems.push(`${label} was not accepted: ${explain(understood(error))}`),
    );
    run = await carryOn(rehearsal, run.id);
  }

  const request = openRequest(run);
  if (request && run.status !== test.expected.status) {
    const policies = request.requirements.map(({ policy }) => ` (${policy})`).join('');
    problems.push(
      `The step "${request.step}" waits for ${request.kind}${policies}, and "approvals" has no answer left.`,
    );
  }
  return { observed: await observeRun(app, run, playback.calls), problems };
}

/** To the run's end, or to the next thing that a person must answer. A `wait` passes at once. */
async function carryOn({ app, clock }: Rehearsal, id: RunId): Promise<RunView> {
  for (;;) {
    await app.worker.settle(id);
    const run = await app.runs.view(id);
    const until = run.steps.find((step) => step.until !== undefined)?.until ?? 0;
    if (hasEnded(run.status) || until <= clock.time) return run;
    clock.time = until;
  }
}

async function answer(
  { app, cast, clock }: Rehearsal,
  position: number,
  { decision, reason }: ScriptedApproval,
  request: RequestView,
): Promise<void> {
  if (decision !== 'expire') {
    const actor = { id: cast.decider(position).id, via: 'cli' } as const;
    await app.runs.decide(request.id, actor, { choice: decision, reason });
  } else if (request.expiresAt === null) {
    throw new SkillrailError('invalid_input', 'A write whose outcome is unknown never expires.');
  } else clock.time = request.expiresAt;
}

function openRequest({ requests }: RunView): RequestView | undefined {
  return requests.find(({ status }) => status === 'open');
}

function unasked(position: number): string {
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

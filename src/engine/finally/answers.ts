import { stepsOf, type Skill } from '../../catalog/skill.js';
import type { Journal } from '../../store/journal/journal.js';
import type { OwedCleanup } from '../../store/run-state/cleanups.js';
import { nullOutputs } from '../step/scope.js';
import { failedSources } from './owed.js';

/** Applies admins' answers to owed clean-ups, and reopens those that are due a retry. */
export function followAnswers(journal: Journal, now: number, skill?: Skill): void {
  for (const cleanup of journal.state.cleanups.owed) {
    const { step, request, failure } = cleanup;
    const isDue = (failure?.owed?.retryAt ?? Infinity) <= now;
    if (request?.status === 'marked_done' || request?.status === 'rejected')
      dismiss(journal, cleanup, skill);
    else if (request?.status === 'retry') retry(journal, step, request.id, skill);
    else if (isDue && journal.state.steps.get(step)?.finished)
      journal.note({ type: 'step.reopened', step });
  }
}

function retry(journal: Journal, id: string, request: string, skill?: Skill): void {
  const step = stepsOf(skill?.finally ?? []).find((one) => one.id === id);
  const sources = skill && step ? failedSources(skill, journal.state, step) : [];
  for (const reopened of [...sources.map((source) => source.id), id])
    journal.note({ type: 'step.reopened', step: reopened, request });
}

function dismiss(journal: Journal, { step, request, failure }: OwedCleanup, skill?: Skill): void {
  const person = request?.votes.at(-1)?.person;
  const by = person?.name ?? person?.id;
  const declared = stepsOf(skill?.finally ?? []).find(({ id }) => id === step)?.outputs ?? [];
  const outputs = failure?.outputs ?? journal.keep(nullOutputs(declared));
  const ending = { type: 'step.finished', step, outputs, origin: 'live' } as const;

  if (request?.status === 'rejected') {
    const cause = failure?.error?.message ?? 'Its write may have happened.';
    const message = `The clean-up "${step}" was not done, and ${by} gave it up. ${cause}`;
    return journal.note({
      ...ending,
      status: 'failed',
      error: { code: 'cancelled', message, step },
    });
  }
  for (const [key, { started, finished }] of journal.state.calls) {
    if (started.step !== step || finished) continue;
    journal.note({
      type: 'call.finished',
      key,
      result: journal.keep(null),
      origin: 'live',
      cost: 0,
      fact: 'marked done',
      settledBy: 'person',
    });
  }
  journal.note({ ...ending, status: 'done', fact: `marked done by ${by}` });
}

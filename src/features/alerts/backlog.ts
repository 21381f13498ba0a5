import { firstMatches, judgeTriggers, namesSender } from './match.js';
import { runForAlert } from './match-entry.js';
import type { AlertParts } from './parts.js';
import type { DueFiring } from './store/queue.js';
import { CONTINUES_MS } from './store/rows.js';

/** Starts runs for a skill's waiting alerts, up to its rate. Throws when the run queue is full. */
export async function startWaitingAlerts(parts: AlertParts, name: string): Promise<void> {
  const { store, config, clock } = parts;
  const perMinute = config.limits.trigger_runs_per_minute;
  const skills = parts.catalog().skills.filter((skill) => skill.name === name);
  // Recent alerts stay: the skill may be fixed, or be served by another process.
  if (skills.length === 0) return store.alertQueue.dropStale(name, clock.now() - CONTINUES_MS);

  const prepare = async (firing: DueFiring): Promise<() => Promise<void>> => {
    const { runId, alert, source, slack, posting } = firing;
    const verdicts = judgeTriggers(skills, alert, posting);
    const [match] = firstMatches(verdicts);
    if (!match) return () => store.alertQueue.drop(firing);
    const isNamed = verdicts.some(
      (one) => one.matches && posting && namesSender(one.trigger, posting),
    );
    const ids = { next: () => runId };
    const run = await runForAlert(
      { ...parts, ids },
      match,
      alert,
      source,
      slack && { ...slack, isNamed },
      firing.continues,
    );
    return () => store.alertQueue.start(firing, run, perMinute);
  };
  const starts = await Promise.all((await store.alertQueue.due(name, perMinute)).map(prepare));
  // Writes issued in one turn keep their order and share a commit.
  const outcomes = await Promise.allSettled(starts.map((start) => start()));
  await store.alertQueue.holdRest(name, perMinute);
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

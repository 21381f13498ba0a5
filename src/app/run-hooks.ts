import { stepsOf } from '../catalog/skill.js';
import { versionOf } from '../catalog/step-version.js';
import { evidenceOf } from '../engine/evidence.js';
import type { RunHooks } from '../gateway/run-hooks.js';
import { recordSteps } from '../store/autonomy-store.js';
import { insertArrival } from '../store/inbox.js';
import type { Store } from '../store/index.js';
import { ALERT_RESOLVED, openPage } from '../store/pages.js';

export function runHooks(store: Store): RunHooks[] {
  return [autonomyHooks(store), alertHooks];
}

function autonomyHooks(store: Store): RunHooks {
  return {
    async promotions(skill) {
      const steps = stepsOf([...skill.steps, ...skill.finally]);
      return (await store.autonomy.promotions(skill.name)).filter(({ step: id, hash }) =>
        steps.some((step) => step.id === id && versionOf(skill, step).hash === hash),
      );
    },
    onRunEnd(run, { error }) {
      const records = evidenceOf(run, error);
      if (records.length === 0) return undefined;
      return { apply: (db, context) => recordSteps(db, context, run.journal.state.id, records) };
    },
  };
}

const alertHooks: RunHooks = {
  onCallStart: ({ journal }, call, { page }) =>
    page && {
      async apply(db, { clock }) {
        const opened = await openPage(db, journal.state.id, call, page, clock.now());
        return opened === 'resolved' ? { skip: ALERT_RESOLVED } : { fields: opened };
      },
    },
  onRunEnd({ journal }, { hasFollowUps }) {
    const { id, requested } = journal.state;
    if (!hasFollowUps || requested.via !== 'trigger' || requested.parent) return undefined;
    return {
      async apply(db, { clock }) {
        await insertArrival(db, `response:${id}`, { kind: 'response', run: id }, clock.now());
      },
      committed: ({ signals }) => signals.emit('arrival'),
    };
  },
};

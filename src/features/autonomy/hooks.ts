import { stepsOf } from '../../catalog/skill.js';
import { versionOf } from '../../catalog/step-version.js';
import type { RunHooks } from '../../gateway/run-hooks.js';
import type { ServiceParts } from '../../service/parts.js';
import { evidenceOf } from './evidence.js';
import { AutonomyStore, recordSteps } from './store.js';

export function autonomyHooks({ store }: ServiceParts): RunHooks {
  const stored = new AutonomyStore(store.context);
  return {
    async promotions(skill) {
      const steps = stepsOf([...skill.steps, ...skill.finally]);
      return (await stored.promotions(skill.name)).filter(({ step: id, hash }) =>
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

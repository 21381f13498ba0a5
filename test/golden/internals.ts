// The only file of the golden tests that imports from src/. When code moves, change this file alone.
import { stepsOf } from '../../src/catalog/skill.js';
import { versionOf } from '../../src/catalog/step-version.js';

/** Each step's version hash, by step id. No command prints these. */
export function stepVersions(skill) {
  const steps = stepsOf([...skill.steps, ...skill.finally]);
  return Object.fromEntries(steps.map((step) => [step.id, versionOf(skill, step).hash]));
}

import type { StepVersion } from '../core/autonomy.js';
import { sha256 } from '../core/hash.js';
import { isObject } from '../core/json.js';
import { allSteps, type Skill, type Step } from './skill.js';

/** A step's version. It changes with the step, and with any step, file or input that it depends on. */
export function versionOf(skill: Skill, step: Step): StepVersion {
  const steps = allSteps(skill);
  const texts = [asWritten(step)];
  // Any mention counts as a read, since in code the two cannot be told apart.
  const isNamed = (name: string): boolean => texts.some((text) => text.includes(name));
  for (const earlier of steps.slice(0, steps.indexOf(step)).reverse()) {
    if (isNamed(`steps.${earlier.id}`) || isNamed('steps[') || earlier.outputs.some(isNamed))
      texts.push(asWritten(earlier));
  }
  const files = Object.entries(skill.source.files).filter(([name]) => isNamed(name));
  const inputs = skill.inputs.filter(({ name }) => isNamed(name));
  return { skill: skill.name, step: step.id, hash: sha256(JSON.stringify([texts, files, inputs])) };
}

/** Serializes templates as their source, so that a change to the parser changes no version. */
function asWritten(step: Step): string {
  // The first two do not change what the step does, and `traits` follows from the other fields.
  const aside = { description: undefined, traced: undefined, traits: undefined };
  return JSON.stringify({ ...step, ...aside }, (_key, value: unknown) =>
    isObject(value) && typeof value.source === 'string' ? value.source : value,
  );
}

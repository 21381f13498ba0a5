import { invalidInput, type SkillrailError } from '../../core/errors.js';
import { didYouMean, listOf } from '../../core/wording.js';
import type { Input, Skill } from '../skill.js';
import { likelyMeant } from '../suggest.js';

/** Shorter names are not matched as typos, since too many words are one letter from them. */
const SHORTEST_MISSPELT = 4;

/** By its name or its label, in any case or width. */
export function inputNamed({ inputs }: Skill, typed: string): Input | undefined {
  const folded = fold(typed);
  return (
    inputs.find(({ name }) => name === typed) ??
    inputs.find(({ name }) => fold(name) === folded) ??
    inputs.find(({ label }) => fold(label) === folded)
  );
}

/** The input that a name gives, or that it misspells. */
export function inputMeant(skill: Skill, typed: string): Input | undefined {
  const named = inputNamed(skill, typed);
  if (named || typed.length < SHORTEST_MISSPELT) return named;
  const meant = likelyMeant(fold(typed), namesOf(skill));
  return skill.inputs.find(({ name }) => name === meant);
}

export function noSuchInput(skill: Skill, typed: string): SkillrailError {
  const names = namesOf(skill);
  const known =
    names.length > 0
      ? `Its inputs are ${listOf(names)}. If that is part of a value, put quotes around the value.`
      : 'It takes none.';
  return invalidInput(`${skill.name} has no input "${typed}".`, didYouMean(typed, names) ?? known);
}

/** An input whose `name=` is stuck to the end of a value, as in `pay,namespace=prod`. */
export function inputInside(skill: Skill, value: string): Input | undefined {
  // After another `=` or in an address, it belongs to the value: `app=web,env=prod`.
  const [before = '', after] = value.split(/[=＝]/, 2);
  if (after === undefined || /\S\/|\?/.test(before)) return undefined;
  const name = before.split(/[^\p{L}\p{N}_-]|--/u).findLast(Boolean);
  return name && name !== before ? inputNamed(skill, name) : undefined;
}

function namesOf({ inputs }: Skill): string[] {
  return inputs.map(({ name }) => name);
}

function fold(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/[ -]/g, '_');
}

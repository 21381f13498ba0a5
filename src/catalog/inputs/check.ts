import { SkillrailError } from '../../core/errors.js';
import { sizeOf, type Json, type JsonObject } from '../../core/json.js';
import { raiseLimit, type Limits } from '../../core/limits.js';
import { isBlank } from '../../core/text.js';
import { count } from '../../core/wording.js';
import type { Input, Skill } from '../skill.js';
import { noSuch } from '../suggest.js';
import { readInputValue, type Reading } from './value.js';

const MOST_UNKNOWN_NAMED = 20;

export interface InputProblem {
  input: string;
  /** A whole sentence, fit to show under the input's field. */
  message: string;
}

export class InputError extends SkillrailError {
  readonly problems: InputProblem[];

  constructor(problems: InputProblem[]) {
    super('invalid_input', problems.map(({ message }) => message).join(' '));
    this.name = 'InputError';
    this.problems = problems;
  }
}

/** Every input of the skill, in its declared type. Throws `InputError` with all that is wrong. */
export function checkInputs(skill: Skill, given: JsonObject, limits: Limits): JsonObject {
  checkSize(given, limits);
  const values = new Map(Object.entries(given));
  const names = skill.inputs.map(({ name }) => name);
  const problems = [...values.keys()]
    .filter((name) => !names.includes(name))
    .slice(0, MOST_UNKNOWN_NAMED)
    .map((input) => ({
      input,
      message:
        names.length > 0
          ? noSuch('input', input, names)
          : `There is no input "${input}": ${skill.name} takes none.`,
    }));

  const checked: [string, Json][] = [];
  for (const input of skill.inputs) {
    const reading = readOrDefault(input, values.get(input.name) ?? null);
    if ('value' in reading) checked.push([input.name, reading.value]);
    else problems.push({ input: input.name, message: `${input.name} ${reading.problem}` });
  }
  if (problems.length > 0) throw new InputError(problems);
  return Object.fromEntries(checked);
}

function readOrDefault(input: Input, given: Json): Reading {
  const isMissing = given === null || (typeof given === 'string' && isBlank(given));
  const reading = isMissing ? { value: input.default ?? null } : readInputValue(input, given);
  if ('problem' in reading || !input.required) return reading;
  const isEmpty = Array.isArray(reading.value)
    ? reading.value.every((item) => typeof item === 'string' && isBlank(item))
    : reading.value === null;
  return isEmpty ? { problem: 'is required.' } : reading;
}

function checkSize(given: JsonObject, limits: Limits): void {
  if (sizeOf(given) <= limits.input_bytes) return;
  const [largest] = Object.entries(given).sort(([, a], [, b]) => sizeOf(b) - sizeOf(a));
  const message = `The inputs are larger than ${count(limits.input_bytes, 'byte')}. ${raiseLimit('input_bytes')}`;
  throw new InputError([{ input: largest?.[0] ?? '', message }]);
}

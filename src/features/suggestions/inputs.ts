import {
  asksForUsage,
  inputInside,
  inputMeant,
  Line,
  readCommandLine,
  wholeLineInput,
} from '../../catalog/command-line/index.js';
import { checkInputs, InputError, type Input, type Skill } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import { singleLine } from '../../core/text.js';

export interface FilledInputs {
  /** The valid inputs, with defaults applied and empty values left out. */
  inputs: JsonObject;
  /** The inputs that the person must give: required and absent, or guessed wrongly. */
  missing: string[];
}

const COMMAND = /^(\/skillrail\s+(?:run\s+)?\/?|[/／])?(\S+)\s*([^]*)$/;
/** A value that fails every input's check, so the person is asked. */
const UNCLEAR = {};
const DATE = /(?<!\d)\d{4}-\d\d-\d\d(?!\d)/g;

/** Keeps the guesses that pass the skill's checks. A wrong value is asked for, never defaulted. */
export function checkGuess(skill: Skill, guess: JsonObject, limits: Limits): FilledInputs {
  const filled: [string, Json][] = [];
  const missing: string[] = [];
  for (const input of skill.inputs) {
    const { name } = input;
    const given = Object.hasOwn(guess, name) ? { [name]: guess[name] ?? null } : {};
    try {
      const value = checkInputs({ ...skill, inputs: [input] }, given, limits)[name] ?? null;
      if (value !== null) filled.push([name, value]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      missing.push(name);
    }
  }
  return { inputs: Object.fromEntries(filled), missing };
}

/** Reads the words as a command: a skill's name, then its inputs. */
export function asCommand(
  skills: Skill[],
  words: string,
): { skill: Skill; inputs: JsonObject } | undefined {
  const [, slash, name = '', rest = ''] = COMMAND.exec(words.replace(/^`([^`]+)`$/, '$1')) ?? [];
  const skill = skills.find((candidate) => candidate.name === fold(name));
  // Without a slash, "deploy it now" is more likely a sentence than a command's values.
  if (!skill || !(slash || (rest && wholeLineInput(skill)?.type === 'text'))) return undefined;
  try {
    if (!asksForUsage(rest)) return { skill, inputs: readCommandLine(rest, skill) };
  } catch (error) {
    if (!(error instanceof SkillrailError)) throw error;
  }
  const unread = skill.inputs.map((input): [string, Json] => [input.name, UNCLEAR]);
  return { skill, inputs: { ...Object.fromEntries(unread), ...namedInputs(skill, rest).pairs } };
}

/** Finds inputs without a model: `name=value`, an option's label, or a skill's only date. */
export function obviousInputs(skill: Skill, words: string): JsonObject {
  const { pairs, prose } = namedInputs(skill, words);
  const takesOneDate = skill.inputs.filter(({ type }) => type === 'date').length === 1;
  const mentioned = skill.inputs.flatMap((input): [string, Json][] => {
    const values =
      input.type === 'date' && takesOneDate
        ? [...new Set(prose.match(DATE))]
        : optionsNamed(input, prose);
    const [first, second] = values;
    if (first === undefined) return [];
    // Two values for an input that takes one fail its check, and so the person picks.
    return [[input.name, second === undefined && input.type !== 'list' ? first : values]];
  });
  return { ...Object.fromEntries(mentioned), ...pairs };
}

/** The inputs that are given by name anywhere in a sentence, and the words around them. */
function namedInputs(skill: Skill, words: string): { pairs: JsonObject; prose: string } {
  const line = new Line(words, skill);
  const pairs = new Map<string, Json>();
  const prose: string[] = [];
  let next = 0;
  for (const [index, word] of line.words.entries()) {
    if (index < next) continue;
    if (word.kind === 'value' || !(line.isPair(index) || line.inputOf(word))) {
      const isOthersValue = word.kind === 'name' && word.sign === '=';
      if (isOthersValue) next = index + (line.valueWord(index + 1) ? 2 : 1);
      else prose.push(line.typed(index, index + 1));
      continue;
    }
    const named = line.inputOf(word);
    const input = named ?? inputMeant(skill, word.text);
    if (!input) continue;
    const taken = line.named(input, index);
    const isClear = named && taken && !pairs.has(input.name) && !inputInside(skill, taken.value);
    const isClosed = line.valueWord(index + 1)?.quote !== 'open';
    pairs.set(input.name, isClear && isClosed ? taken.value : UNCLEAR);
    next = taken?.next ?? index + 1;
  }
  return { pairs: Object.fromEntries(pairs), prose: prose.join(' ') };
}

function optionsNamed({ options = [] }: Input, words: string): Json[] {
  let rest = fold(words);
  // Longest first, so that "South America" is not also "America".
  return options
    .toSorted((a, b) => b.label.length - a.label.length)
    .filter(({ label }) => {
      const [before, after] = [rest, rest.replace(patternFor(label), ' ')];
      rest = after;
      return after !== before;
    })
    .map(({ value }) => value);
}

/** Matches a label as whole words. Korean may add a particle, and its spacing varies. */
function patternFor(label: string): RegExp {
  const literal = fold(label)
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/(?<=\p{Script=Hangul})\s*(?=\p{Script=Hangul})/gu, ' ?');
  return new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?!(?!\\p{Script=Hangul})[\\p{L}\\p{N}])`, 'gu');
}

function fold(text: string): string {
  return singleLine(text.normalize('NFKC').toLowerCase());
}

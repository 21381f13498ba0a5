import { inputInside, inputNamed } from '../catalog/command-line/index.js';
import type { Input, Skill } from '../catalog/index.js';
import { splitList } from '../catalog/inputs/value.js';
import { invalidInput } from '../core/errors.js';

const PAIR = /^([^=＝]*?)(?:\s+[=＝]\s*|[=＝])(.*)$/s;

/** Parses `-i name=value` pairs. Values are kept exact: the shell has already delimited them. */
export function parseInputs(pairs: string[], skill: Skill | undefined): Record<string, string> {
  const inputs = new Map<string, string>();
  for (const pair of pairs) {
    const [, typed, value = ''] = PAIR.exec(pair) ?? [];
    if (!typed) throw invalidInput(`The input "${pair}" has no name.`, 'Write -i name=value.');
    const input = skill && inputNamed(skill, typed.trim());
    const name = input?.name ?? typed;
    if (inputs.has(name)) {
      throw invalidInput(
        `The input "${name}" is given twice.`,
        'Give it once; a list takes commas.',
      );
    }
    if (skill && input && input.type !== 'text') assertOneValue(skill, input, value);
    inputs.set(name, value);
  }
  return Object.fromEntries(inputs);
}

function assertOneValue(skill: Skill, input: Input, value: string): void {
  if (/^(?:“[^“”]*”|‘[^‘’]*’)$/.test(value)) {
    throw invalidInput(
      `The value of ${input.name} is in curly quotes, which a shell does not remove.`,
      'Use straight ones.',
    );
  }
  // A `string` with spaces may be free text, so only its first word is checked.
  const items =
    input.type === 'list' ? splitList(input, value) : [value.replace(/(?<!,)\s.*/s, '')];
  for (const item of items) {
    const other = inputInside(skill, item);
    if (!other) continue;
    throw invalidInput(
      `The value of ${input.name} has ${other.name}= inside it.`,
      `Give each input its own -i: -i ${other.name}=VALUE.`,
    );
  }
}

import type { Input, Skill } from '../../catalog/skill.js';
import { invalidInput } from '../../core/errors.js';
import { count, didYouMean, listOf } from '../../core/wording.js';

interface Word {
  name?: string;
  value: string;
  /** Where it starts in the command's text. */
  at: number;
}

const NAME = /([\p{L}_][\p{L}\p{N}_-]*)=/uy;
// Phones and Slack's editor curl quotes, not always in matching pairs. A quote ends only where its
// word does, so an apostrophe inside is text.
const QUOTED = /["“”„«]([^]*?)["“”»](?!\S)|['‘’]([^]*?)['‘’](?!\S)/y;
const OPENING_QUOTE = /["“”„«'‘’]/;
// A link or mention may have spaces in its label.
const BARE = /(?:<[^<>]*>|\S)*/y;

/** Reads `name=value` pairs, and gives other words to the remaining inputs in order. */
export function parseArguments(text: string, skill: Skill): Record<string, string> {
  const words = split(text);
  const given = new Map<string, string>();
  for (const { name, value } of words) {
    if (name === undefined) continue;
    const input = inputNamed(name, skill);
    if (given.has(input.name)) throw invalidInput(`${input.name} is given twice.`, 'Give it once.');
    given.set(input.name, unwrap(value, input));
  }

  const free = skill.inputs.filter(({ name }) => !given.has(name));
  const unnamed = words.filter(({ name }) => name === undefined);
  for (const [index, word] of unnamed.entries()) {
    const input = free[index];
    if (!input) {
      throw invalidInput(
        `${skill.name} takes ${count(skill.inputs.length, 'input')}, so "${unwrap(word.value)}" is one too many.`,
        'Put quotes around a value that has spaces.',
      );
    }
    const rest = words.slice(words.indexOf(word));
    const takesTheRest =
      index === free.length - 1 &&
      isProse(input, skill) &&
      rest.length > 1 &&
      rest.every(({ name }) => name === undefined);
    given.set(input.name, unwrap(takesTheRest ? text.slice(word.at).trim() : word.value, input));
    if (takesTheRest) break;
  }
  return Object.fromEntries(given);
}

/** A command's words as a shell would give them, with no quotes and none of Slack's markup. */
export function plainWords(text: string): string[] {
  return split(text).map(({ name, value }) => `${name ? `${name}=` : ''}${unwrap(value)}`);
}

function isProse(input: Input, skill: Skill): boolean {
  return input.type === 'text' || (input.type === 'string' && skill.inputs.length === 1);
}

function split(text: string): Word[] {
  const words: Word[] = [];
  let position = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (match) position = pattern.lastIndex;
    return match;
  };
  for (take(/\s*/y); position < text.length; take(/\s*/y)) {
    const at = position;
    const name = take(NAME)?.[1];
    const quoted = take(QUOTED);
    if (!quoted && OPENING_QUOTE.test(text.charAt(position))) {
      throw invalidInput(
        'A quote is opened and never closed.',
        'Close it at the end of the value.',
      );
    }
    const value = quoted ? (quoted[1] ?? quoted[2]) : take(BARE)?.[0];
    words.push({ name, value: value ?? '', at });
  }
  return words;
}

function inputNamed(typed: string, skill: Skill): Input {
  const fold = (name: string): string => name.toLowerCase().replaceAll('-', '_');
  const input =
    skill.inputs.find(({ name }) => name === typed) ??
    skill.inputs.find(({ name }) => fold(name) === fold(typed));
  if (input) return input;
  const names = skill.inputs.map(({ name }) => name);
  const known = names.length > 0 ? `Its inputs are ${listOf(names)}.` : 'It takes none.';
  throw invalidInput(`${skill.name} has no input "${typed}".`, didYouMean(typed, names) ?? known);
}

/** Undoes what Slack does to typed text: it wraps links and mentions, and escapes the rest. */
export function unwrap(text: string, input?: Input): string {
  return text
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, target: string, label: string | undefined) => {
      if (target.startsWith('@')) return target.slice(1);
      if (target.startsWith('#')) {
        return label && input?.type !== 'channel' ? `#${label}` : target.slice(1);
      }
      if (target.startsWith('!subteam^') && !label) return target.slice('!subteam^'.length);
      if (target.startsWith('!')) return `@${label?.replace(/^@/, '') ?? target.slice(1)}`;
      if (target.startsWith('tel:') && label) return label;
      return label && target === `http://${label}` ? label : target.replace(/^mailto:/, '');
    })
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}

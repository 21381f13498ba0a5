import { undecorated } from '../../../slack/read/mrkdwn.js';

export type Labels = Record<string, string>;
export type Pair = [name: string, value: string];

const namedValue = /^(\p{L}[\p{L}\d_.-]{0,40}(?: [\p{L}\d_.-]{1,20}){0,2})(?:: | = )(.+)/u;
const assignment = /^([A-Za-z_][\w./-]{0,60})=["']?([^"']+)["']?$/;
const tag = /^([A-Za-z][\w./-]{0,60}):(?!\/\/)(.+)/;

/** Words that open a sentence rather than name a label, as in `CRITICAL: the disk is full`. */
const exclamations = new Set(['critical', 'warning', 'warn', 'info', 'fatal', 'alarm']);

/** The labels in lines such as `Service: x`, `env=x team=y` and `Tags: env:x, team:y`. */
export function readLabels(lines: string[]): Labels {
  return toLabels(lines.flatMap(pairsIn));
}

/** Drops a name that has two values: picking one could mistake production for staging. */
export function toLabels(pairs: Pair[]): Labels {
  const values = new Map<string, string | undefined>();
  for (const [name, value] of pairs) {
    const key = name.toLowerCase().replaceAll(' ', '_');
    values.set(key, !values.has(key) || values.get(key) === value ? value : undefined);
  }
  return Object.fromEntries([...values].filter((pair): pair is Pair => pair[1] !== undefined));
}

/** The labels that every member of a group has. */
export function commonLabels([first = {}, ...rest]: Labels[]): Labels {
  const common = Object.entries(first).filter(([name, value]) =>
    rest.every((labels) => labels[name] === value),
  );
  return Object.fromEntries(common);
}

export function pairsIn(line: string): Pair[] {
  return line.split(/ {2}| \| |\t/).flatMap((part) => {
    const text = undecorated(part.trim());
    const [, name, value] = namedValue.exec(text) ?? [];
    if (!name || !value || exclamations.has(name.toLowerCase())) return assignmentsIn(text);
    const listed = /^(?:tags|labels)$/i.test(name)
      ? [...tagsIn(value), ...assignmentsIn(value)]
      : [];
    return listed.length > 0 ? listed : [[name, undecorated(value)]];
  });
}

/** `env:prod, service:checkout` */
export function tagsIn(text: string): Pair[] {
  return matching(wordsOf(text), tag);
}

/** A lone `env=x` inside a sentence is part of that sentence, not a label. */
function assignmentsIn(text: string): Pair[] {
  const words = wordsOf(text);
  const pairs = matching(words, assignment);
  return pairs.length > 1 || words.length === 1 ? pairs : [];
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function matching(words: string[], pattern: RegExp): Pair[] {
  return words.flatMap((word): Pair[] => {
    const [, name, value] = pattern.exec(word) ?? [];
    return name && value ? [[name, value]] : [];
  });
}

/** A part of a message, as plain text. */
export interface Piece {
  lines: string[];
  /** Link targets. `lines` keeps only the labels. */
  links: string[];
  /** The piece is one code block, such as a quoted error message. */
  isCode?: boolean;
}

const reference = /<((?:[a-z]+:|[@#!])[^<>|\s]*)(?:\|([^<>]*))?>/g;
const code = /```([^]*?)```|`([^`\n]+)`/g;
const boldNameAbove = /^\*([^*\n]{1,60}?)(?::\*|\*:) ?\n(?![\s*•-])/gm;

// A mark opens only at the start of a word, so `logs-*`, `count(*)` and `snake_case` stay whole.
const emphases = [
  /(?<![^\s([{"':_~])\*\*?(?![\s)])([^*\n]+)(?<!\s)\*\*?(?![\w*])/g,
  /(?<![^\s([{"':~])_(?!\s)([^_\n]+(?:(?<=\w)_(?=[^\W_])[^_\n]+)*)(?<!\s)_(?!\w)/g,
  /(?<![^\s([{"':])~(?!\s)([^~\n]+)(?<!\s)~(?!\w)/g,
];

const entities: Record<string, string> = {
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&#42;': '*',
  '&#95;': '_',
  '&#126;': '~',
};

export function fromMrkdwn(source: string): Piece {
  const links: string[] = [];
  const unwrapped = source
    .replace(boldNameAbove, '$1: ')
    .replace(reference, (_, target: string, label?: string) => {
      if (/^[@#!]/.test(target)) return mention(target, label);
      links.push(decode(target));
      return label || shield(target);
    })
    .replace(/^(?:&gt;|>)(?:&gt;&gt;)? ?/gm, '')
    .replace(code, (_, block?: string, span?: string) => shield(block ?? span ?? ''));
  const plain = emphases.reduce((text, emphasis) => text.replace(emphasis, '$1'), unwrapped);
  return { lines: toLines(decode(plain)), links, isCode: source.startsWith('```') };
}

export function fromPlainText(source: string): Piece {
  return { lines: toLines(decode(source)), links: [] };
}

export function toLines(text: string): string[] {
  return text
    .split(/[\n\r\u2028\u2029]/)
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Puts a field's name before its value: `Name: value`. */
export function named(name: string, value: Piece): Piece {
  if (!name) return value;
  const [first = '', ...rest] = value.lines;
  return { ...value, lines: [`${name.replace(/:$/, '')}: ${first}`.trim(), ...rest] };
}

/** Drops the emoji and bullets that open a line. */
export function undecorated(line: string): string {
  return line.replace(/^(?::[\w+-]{1,40}:|\p{Extended_Pictographic}|\uFE0F|•|- |\s){1,20}/u, '');
}

function mention(target: string, label: string | undefined): string {
  if (target.startsWith('!')) return label || `@${target.slice(1)}`;
  return label ? `${target.charAt(0)}${label}` : target;
}

/** Hides the marks in code and addresses from the search for emphasis, until `decode`. */
function shield(text: string): string {
  return text.replace(/[*_~]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function decode(text: string): string {
  return text.replace(/&#?\w{2,3};/g, (entity) => entities[entity] ?? entity);
}

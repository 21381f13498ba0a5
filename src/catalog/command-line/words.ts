import { invalidInput } from '../../core/errors.js';

interface Place {
  /** Where it starts and ends in the line. */
  at: number;
  end: number;
  /** Its range with the style marks or brackets around it, which its neighbours may share. */
  outer?: Place;
}

/** `name=`, `name:`, `--name=` or `--name`. */
export interface Name extends Place {
  kind: 'name';
  text: string;
  sign: '=' | ':' | '';
  isDashed: boolean;
}

export interface Value extends Place {
  kind: 'value';
  /** Without its quotes, or the comma after it. */
  text: string;
  quote?: 'closed' | 'open';
  hasComma: boolean;
}

export type Word = Name | Value;

const SPACE = /[\s\u200B\u200E\u200F\u2060]*/y;
// Phones turn `--` into a dash, and Japanese keyboards give a long vowel for `-`.
const NAME =
  /([-‐‑‒–—―−－ー]{1,3})?([\p{L}_＿][\p{L}\p{N}_＿－-]*)(?:[^\S\n]*([=＝]|[:：](?!\/\/))|(?![^\s,]))/uy;
// Phones and Slack's editor curl quotes, not always in matching pairs. A quote ends only where its
// word does, so an apostrophe inside is text.
const QUOTED = [
  /["“”„«＂]([^"“”»＂]*)["“”»＂](?=[,，、;])/y,
  /['‘’＇]([^'‘’＇]*)['‘’＇](?=[,，、;])/y,
  /["“”„«＂]([^]*?)["“”»＂](?!\S)/y,
  /['‘’＇]([^]*?)['‘’＇](?!\S)/y,
  /[「『]([^「『」』]*)[」』](?![^\s,，、;])/y,
  /```\n?([^]*?)\n?```(?![^\s,，、;])/y,
  /`([^`]*)`(?![^\s,，、;])/y,
];
const OPENING_QUOTE = /["“”„«＂'‘’＇`]/;
// A link or mention may have spaces in its label.
const BARE = /(?:<[^<>]*>|\S)+/y;
const COMMAS = /[,，、;]+/y;
const LAST_COMMA_OR_INVISIBLE = /(?:[,，、\u200B\u200E\u200F\u2060]|(?<!&(?:amp;)?\w{2,8});){1,9}$/;
// Pasted text keeps its style, and a usage line has brackets around what is optional.
const STYLED = /(`{1,3}|[*_~])([^`*~\n]{1,500}?)\1(?![^\s,])|(\[)([^[\]\n]{1,500})\](?![^\s,])/y;

/** Never throws, since the line may be prose. `isInput` tells `env:prod` from `nginx:1.27`. */
export function splitWords(line: string, isInput: (name: string) => boolean): Word[] {
  const words: Word[] = [];
  // A quote that finds no end would read the rest of the line again at each word.
  const unclosed = new Set<string>();
  let position = 0;
  const match = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = position;
    return pattern.exec(line);
  };
  const take = (pattern: RegExp): RegExpExecArray | null => {
    const found = match(pattern);
    position += found?.[0].length ?? 0;
    return found;
  };

  const readName = (): Word[] | undefined => {
    const [whole = '', dashes, text = '', typedSign = ''] = match(NAME) ?? [];
    const sign = typedSign.normalize('NFKC') as Name['sign'];
    const end = position + whole.length;
    const isName = dashes || sign === '=' || (sign && (isInput(text) || !line.charAt(end).trim()));
    if (!isName) return undefined;
    return [{ kind: 'name', text, sign, isDashed: !!dashes, at: position, end }];
  };
  const readStyled = (): Word[] | undefined => {
    const [whole = '', style, styled, bracket, bracketed] = match(STYLED) ?? [];
    if (!whole) return undefined;
    const inner = splitWords(styled ?? bracketed ?? '', isInput);
    if (!inner.some(({ kind, text }) => kind === 'name' && isInput(text))) return undefined;
    const offset = position + (style ?? bracket ?? '').length;
    const outer = { at: position, end: position + whole.length };
    return inner.map((word) => ({ ...word, at: offset + word.at, end: offset + word.end, outer }));
  };
  const readValue = (): Word[] => {
    const at = position;
    const pattern = unclosed.has(line.charAt(at)) ? undefined : QUOTED.find(match);
    const quoted = pattern && take(pattern);
    if (quoted) {
      const text = quoted[1] ?? '';
      return [{ kind: 'value', text, quote: 'closed', hasComma: false, at, end: position }];
    }
    const typed = take(BARE)?.[0] ?? '';
    const text = typed.replace(LAST_COMMA_OR_INVISIBLE, '') || typed;
    const hasComma = /[,，、;]/.test(typed.slice(text.length));
    const quote = OPENING_QUOTE.test(typed.charAt(0)) ? 'open' : undefined;
    if (quote) unclosed.add(line.charAt(at));
    return [{ kind: 'value', text, quote, hasComma, at, end: position }];
  };

  for (take(SPACE); position < line.length; take(SPACE)) {
    const last = words.at(-1);
    if (last?.kind === 'value' && take(COMMAS)) {
      last.hasComma = true;
      (last.outer ?? last).end = position;
      continue;
    }
    const isAfterSign = last?.kind === 'name' && last.end === position && !!last.sign;
    words.push(...(isAfterSign ? readValue() : (readStyled() ?? readName() ?? readValue())));
    const read = words.at(-1);
    position = (read?.outer ?? read)?.end ?? line.length;
  }
  return words;
}

export function assertClosed({ quote }: Value): void {
  if (quote !== 'open') return;
  throw invalidInput('A quote is opened and never closed.', 'Close it at the end of the value.');
}

/** Whether the words ask how a command is used. */
export function asksForUsage(text: string): boolean {
  return /^[`*_]?(?:[-‐‑‒–—―−ー/]{0,2}(?:help|\?)|[-‐‑‒–—―−ー]{1,2}h|도움말|ヘルプ|帮助)[`*_.?!]?$/i.test(
    text.normalize('NFKC').trim(),
  );
}

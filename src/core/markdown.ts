import { Hooks, Lexer, Tokenizer, type MarkedToken, type Token, type Tokens } from 'marked';

/**
 * Bounds the lexer, which recurses and rereads the text at each level of quote, list or emphasis.
 */
export const MAX_MARKDOWN_NESTING = 50;

const CJK_LETTER = String.raw`[\p{sc=Han}\p{sc=Hangul}\p{sc=Kana}\p{sc=Hira}ー]`;
// CJK letters and punctuation, and the variation selector that ends many emoji.
const CJK = new RegExp(String.raw`${CJK_LETTER}|[\u3001-\u303F\uFF01-\uFF65]|\uFE0F`, 'u');
const ENDS_PHRASE = /[\p{Pe}\p{Pf},.:;!?%、。，．：；！？]/u;
const STARTS_PHRASE = /[\p{Ps}\p{Pi}]/u;
// Punctuation on one side of a run of asterisks, and a letter on the other.
const BEFORE_ASTERISKS = /(?![*_~])[\p{P}\p{S}](?=(\*{1,3})([^\s\p{P}\p{S}]))/gu;
const AFTER_ASTERISKS = /(?<=([^\s\p{P}\p{S}])(\*{1,3}))(?![*_~])[\p{P}\p{S}]/gu;
// The letter after `_12%_` or `_중요_`, but not one inside a name such as 매출_합계_원.
const AFTER_UNDERSCORES = new RegExp(
  String.raw`(?<=(?:${ENDS_PHRASE.source}|(?<![\p{L}\p{N}_])__?${CJK_LETTER}{1,20})__?)${CJK_LETTER}`,
  'gu',
);
// Asterisks and tildes that are data, not emphasis. Tested at every character of a run.
const LITERAL = new RegExp(
  [
    /\*{4}|(?<=\*)\*{3}|(?<=\*\*)\*\*|(?<=\*{3})\*/, // 010-****-1234
    /(?<=\d[*~]{0,2})[*~]{1,3}\d/, // 3*4, 3~~5
    /(?<=\()\*\)/, // count(*)
    /(?<=(?<![\p{L}\p{N}*])\p{sc=Hangul}\*{0,2})\*{1,3}[\p{sc=Hangul}(]/u, // A masked name: 홍*동
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
);

class TooDeep extends Error {}

/**
 * Reads GitHub's Markdown, amended for languages that put no space between words: `**12.5%**로` is
 * bold, and one tilde, as in `3~5분`, is text. Undefined if it nests past `MAX_MARKDOWN_NESTING`.
 */
export function lexMarkdown(text: string, { breaks = false } = {}): MarkedToken[] | undefined {
  const hooks = Object.assign(new Hooks(), { emStrongMask: maskNeighbours });
  const lexer = new Lexer({ gfm: true, breaks, hooks, tokenizer: new CjkTokenizer() });
  let depth = 0;
  const limited =
    <A extends unknown[], R>(read: (...args: A) => R) =>
    (...args: A): R => {
      if (depth++ > MAX_MARKDOWN_NESTING) throw new TooDeep();
      const tokens = read(...args);
      depth--;
      return tokens;
    };
  lexer.blockTokens = limited(lexer.blockTokens.bind(lexer));
  lexer.inlineTokens = limited(lexer.inlineTokens.bind(lexer));
  try {
    return lexer.lex(text) as Token[] as MarkedToken[];
  } catch (error) {
    if (error instanceof TooDeep) return undefined;
    throw error;
  }
}

/**
 * CommonMark needs a space outside a delimiter that has punctuation inside, and CJK text has none.
 * The lexer finds closing delimiters in a masked copy of the text, so this replaces their
 * neighbours there with characters that it accepts.
 */
function maskNeighbours(masked: string): string {
  const asLetter = (mark: string): string => 'a'.repeat(mark.length);
  return masked
    .replace(BEFORE_ASTERISKS, (inside, run: string, outside: string) =>
      mayClose(inside, run, outside) ? asLetter(inside) : inside,
    )
    .replace(AFTER_ASTERISKS, (inside, outside: string, run: string) =>
      mayOpen(outside, run, inside) ? asLetter(inside) : inside,
    )
    .replace(AFTER_UNDERSCORES, (letter) => '.'.repeat(letter.length));
}

function mayClose(inside: string, run: string, outside: string): boolean {
  // `**Note:**text` and `**3.2%**p` are clearly bold in any language.
  if (run.length > 1 && (inside === ':' || inside === '%')) return true;
  return CJK.test(inside + outside) && !STARTS_PHRASE.test(inside);
}

function mayOpen(outside: string, run: string, inside: string): boolean {
  const isFootnoteOrProduct = run === '*' && (inside === '(' || inside === '（');
  return CJK.test(outside + inside) && !ENDS_PHRASE.test(inside) && !isFootnoteOrProduct;
}

class CjkTokenizer extends Tokenizer {
  override emStrong(
    source: string,
    masked: string,
    previous = '',
  ): Tokens.Em | Tokens.Strong | undefined {
    // `____` is a blank to fill in, and the lexer would rescan it at each underscore.
    if (source.startsWith('____')) return undefined;
    const [, run, inside = ''] = /^(\*{1,3})(.)/u.exec(source) ?? [];
    if (!run) return super.emStrong(source, masked, previous);
    if (isLiteral(source, masked, previous)) return undefined;
    // Passing no previous character makes the lexer accept the run as an opening.
    const opens = previous !== '*' && mayOpen(previous, run, inside);
    return super.emStrong(source, masked, opens ? '' : previous);
  }

  override del(source: string, masked: string, previous = ''): Tokens.Del | undefined {
    const inside = /^~~([^\s~])/u.exec(source)?.[1];
    if (!inside || previous === '~' || isLiteral(source, masked, previous)) return undefined;
    if (previous.trim() && ENDS_PHRASE.test(inside)) return undefined;
    const start = masked.length - source.length;
    const text = source.slice(2, Math.max(2, masked.indexOf('~~', start + 2) - start));
    if (!/\S$/.test(text)) return undefined;
    return { type: 'del', raw: `~~${text}~~`, text, tokens: this.lexer.inlineTokens(text) };
  }
}

/**
 * `previous` is empty right after other markup, whose delimiters must not count toward this run.
 */
function isLiteral(source: string, masked: string, previous: string): boolean {
  const start = masked.length - source.length;
  const before = previous && masked.slice(Math.max(0, start - 4), start);
  LITERAL.lastIndex = before.length;
  return LITERAL.test(before + source.slice(0, 4));
}

import { nameEndingAt, secrecyOf, type Secrecy } from './names.js';
import { nextIndex, textBefore, type Detector, type Span } from './spans.js';
import { isSecretValue, looksRandom } from './values.js';

/** A name and its separator, such as `password=`, with the value at `start`. */
interface Pair {
  name: string;
  nameStart: number;
  secrecy: Secrecy;
  joiner: string;
  start: number;
}

const LAST_WORD =
  'pass(?:word|wd|phrase)?|pwd?|secret|token|key(?:[_-](?:base|data))?|credentials?|auth(?:orization)?|비밀번호|패스워드|비번|암호|토큰|시크릿|키';
/** A quote: plain, or JSON-escaped once or twice. */
const QUOTE = String.raw`\\{0,3}["'\x60]`;
const JOINERS = [
  // Kubernetes: `name: DB_PASSWORD`, then `value: …`.
  String.raw`(?:${QUOTE})?(?:[,\s]|\\{1,4}n){1,40}(?:${QUOTE})?value(?:${QUOTE})?: ?`,
  String.raw`(?:${QUOTE}\]?)?[ \t]{0,16}(?:=>|:=|=(?![=~])|:(?!:))[ \t]{0,16}`,
  ' is:? |[은는] ?|(?<=비밀번호|패스워드|비번) ',
  // A space separates only after a flag, such as `--password`.
  String.raw` (?<=--[\w-]{1,40} )(?!-)`,
];

const OPENING_QUOTE = new RegExp(QUOTE, 'y');
/**
 * The end of an unquoted value. A comma, semicolon or ampersand ends it only before a pair or a
 * space.
 */
const BARE_END = /[^!-~]|["'`\\<]|[,;&](?=[\w.-]{1,40}[=:]|[^!-~]|["'\\]|$)/g;
const MAX_EXAMINED_LENGTH = 128;
const EXPRESSION =
  /^[&*!]?[a-z_]+\d{0,3}((\??\.|->|::)[a-z_]+\d{0,3})*[([]|^[a-z_]+\d?((\??\.|->|::)[a-z_]+\d?)+!?$|^[[(|>]|^[~.]?\/[a-z]+\//i;
const WORD = /^[a-z_-]+$/i;

/**
 * Detects pairs such as `password=…` in prose, logs, JSON, YAML, env files, URLs and command lines.
 */
export const pairDetector: Detector = {
  cue: new RegExp(`(${LAST_WORD})(${JOINERS.join('|')})`, 'gi'),
  read({ index, 0: cue, 1: lastWord = '', 2: joiner = '' }, text) {
    const nameEnd = index + lastWord.length;
    const name = nameEndingAt(text, nameEnd);
    const nameStart = nameEnd - name.length;
    const secrecy = secrecyOf(/api $/i.test(textBefore(text, nameStart, 4)) ? `api_${name}` : name);
    if (!secrecy) return undefined;

    const isProse = /^( is|[은는])/.test(joiner) || (joiner === ' ' && !name.startsWith('-'));
    const start = index + cue.length;
    const pair: Pair = { name, nameStart, secrecy: isProse ? 'likely' : secrecy, joiner, start };
    OPENING_QUOTE.lastIndex = start;
    const quote = OPENING_QUOTE.exec(text)?.[0];
    return quote ? quotedValue(text, pair, quote) : bareValue(text, pair);
  },
};

function quotedValue(text: string, pair: Pair, quote: string): Span | undefined {
  const start = pair.start + quote.length;
  // This quote closes the string that holds the name, as in `"password=" + password`.
  if (/[\s,;)}\]]/.test(text.charAt(start))) return undefined;
  const end = closingQuote(text, start, quote);
  if (end === undefined) return bareValue(text, { ...pair, start });
  return isSecretValue(text.slice(start, end), pair.secrecy) ? { start, end } : undefined;
}

/** The offset of the line's next quote at the same depth of escaping. */
function closingQuote(text: string, start: number, quote: string): number | undefined {
  const depth = quote.length - 1;
  let backslashes = 0;
  for (let at = start; at < text.length && text[at] !== '\n'; at++) {
    if (text[at] === quote[depth]) {
      if (backslashes < depth) return undefined;
      if (backslashes % (2 * quote.length) === depth) return at - depth;
    }
    backslashes = text[at] === '\\' ? backslashes + 1 : 0;
  }
  return undefined;
}

function bareValue(text: string, pair: Pair): Span | undefined {
  const { start } = pair;
  const ahead = text.slice(start, start + MAX_EXAMINED_LENGTH);
  const run = ahead.slice(0, nextIndex(ahead, 0, BARE_END));
  if (run.length === MAX_EXAMINED_LENGTH) {
    return isBareSecret(text, pair, run)
      ? { start, end: nextIndex(text, start, BARE_END) }
      : undefined;
  }
  const value = run.replace(/[.)}\]]{1,4}$/, '');
  return isBareSecret(text, pair, value) ? { start, end: start + value.length } : undefined;
}

/** An unquoted value needs more evidence, since it may be code or the next word of a sentence. */
function isBareSecret(text: string, pair: Pair, value: string): boolean {
  const { name, nameStart, secrecy, joiner, start } = pair;
  if (value.length < 4 || !isSecretValue(value, secrecy) || EXPRESSION.test(value)) return false;
  // An unquoted JSON value is a number, and a marker in its place would break the JSON.
  if (/["']:\s*$/.test(joiner)) return false;
  if (!WORD.test(value) || (secrecy === 'likely' && looksRandom(value))) return true;

  const after = text.slice(start + value.length, start + value.length + 5);
  const isVariable = /^[,)(]/.test(after) || secrecyOf(value) !== undefined;
  if (joiner === '=' && name === name.toUpperCase()) return !/^[,)]/.test(after);
  if (joiner === '=' || joiner.includes('value')) return !isVariable;
  const isYamlLine =
    joiner === ': ' &&
    /(^|\n|\\n)[ -]*$/.test(textBefore(text, nameStart, 40)) &&
    /^($|[\r\n]|\\+[rn])/.test(after);
  return isYamlLine && !isVariable;
}

import { nameEndingAt, secrecyOf, type Secrecy } from './names.js';
import { nextIndex, textBefore, type Detector, type Span } from './spans.js';
import { isSecretValue, looksRandom } from './values.js';

/** A name and what joins it to the value at `start`. */
interface Pair {
  name: string;
  nameStart: number;
  secrecy: Secrecy;
  joiner: string;
  start: number;
}

const LAST_WORD =
  'pass(?:word|wd|phrase)?|pwd?|secret|token|key(?:[_-](?:base|data))?|credentials?|auth(?:orization)?|비밀번호|패스워드|비번|암호|토큰|시크릿|키';
/** A quote, as it is or escaped by JSON once or twice. */
const QUOTE = String.raw`\\{0,3}["'\x60]`;
const JOINERS = [
  // Kubernetes: `name: DB_PASSWORD`, then `value: …`.
  String.raw`(?:${QUOTE})?(?:[,\s]|\\{1,4}n){1,40}(?:${QUOTE})?value(?:${QUOTE})?: ?`,
  String.raw`(?:${QUOTE}\]?)?[ \t]{0,16}(?:=>|:=|=(?![=~])|:(?!:))[ \t]{0,16}`,
  ' is:? |[은는] ?|(?<=비밀번호|패스워드|비번) ',
  // Only after a flag, such as `--password`.
  String.raw` (?<=--[\w-]{1,40} )(?!-)`,
];

const OPENING_QUOTE = new RegExp(QUOTE, 'y');
/** A comma, semicolon or ampersand is part of a value, unless another pair or a space follows. */
const BARE_END = /[^!-~]|["'`\\<]|[,;&](?=[\w.-]{1,40}[=:]|[^!-~]|["'\\]|$)/g;
const JUDGED_LENGTH = 128;
const EXPRESSION =
  /^[&*!]?[a-z_]+\d{0,3}((\??\.|->|::)[a-z_]+\d{0,3})*[([]|^[a-z_]+\d?((\??\.|->|::)[a-z_]+\d?)+!?$|^[[(|>]|^[~.]?\/[a-z]+\//i;
const WORD = /^[a-z_-]+$/i;

/** `password=…` and its kin, in prose, logs, JSON, YAML, env files, URLs and command lines. */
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
  // The quote ends the name's own string, as in `"password=" + password`.
  if (/[\s,;)}\]]/.test(text.charAt(start))) return undefined;
  const end = closingQuote(text, start, quote);
  if (end === undefined) return bareValue(text, { ...pair, start });
  return isSecretValue(text.slice(start, end), pair.secrecy) ? { start, end } : undefined;
}

/** Where the string ends: at the next quote on the line that is not escaped more deeply. */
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
  const ahead = text.slice(start, start + JUDGED_LENGTH);
  const run = ahead.slice(0, nextIndex(ahead, 0, BARE_END));
  if (run.length === JUDGED_LENGTH) {
    return isBareSecret(text, pair, run)
      ? { start, end: nextIndex(text, start, BARE_END) }
      : undefined;
  }
  const value = run.replace(/[.)}\]]{1,4}$/, '');
  return isBareSecret(text, pair, value) ? { start, end: start + value.length } : undefined;
}

/** With no quotes to mark it as data, a value may as well be code or the next word of a sentence. */
function isBareSecret(text: string, pair: Pair, value: string): boolean {
  const { name, nameStart, secrecy, joiner, start } = pair;
  if (value.length < 4 || !isSecretValue(value, secrecy) || EXPRESSION.test(value)) return false;
  // In JSON it is a number, and a marker in its place would break the JSON.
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

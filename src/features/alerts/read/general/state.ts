import type { Severity } from '../../../../core/alert.js';
import type { Card } from '../../../../slack/read/card.js';
import { readLabels } from '../labels.js';
import { readSeverity } from '../severity.js';
import {
  badNews,
  bare,
  goodNews,
  isBad,
  isEnded,
  isGood,
  mark,
  past,
  pattern,
  capsPrefix,
  capsGoodNews,
  stateField,
  stateIn,
} from './words.js';

/** Only a message's opening gives its state: later lines may quote anything. */
const OPENING_LINES = 3;
const OPENING_LENGTH = 600;

const trouble = pattern(
  String.raw`\b(?:down|fail(?:ed|ing|ure)|crashed|stuck|slow|missed|critical|firing|unreachable|unhealthy|offline|not|0 (?:out )?of)\b`,
);
/** Words that negate a recovery: `not yet resolved`, `until it is up`, `2 of 3 are healthy`. */
const doubt =
  /(?:\b(?:not|never|cannot|no|none|nothing|neither|unable|failed to|until|if|when|once|whether|unless|only|be|being|partially|partly|almost|some)\b|n['’]t\b|(?<![\w.-])(?:0|\d{1,6}(?: of |\/)\d{1,6}) )[^.,;:]{0,40}$/i;
/** `The error rate is up` and `the name resolved` are no recoveries. */
const otherSense =
  /\b(?:rates?|latency|errors|failures|[45]xx|usage|count|cpu|memory|load|time|traffic|costs?|lag) (?:is|are|went) up\b|\b(?:dns|hostname|name|domain) resolved\b/i;
const reservation = /\b(?:but|however|except|still|yet)\b|\?/i;

const greenEmoji =
  /^\W{0,4}?(?::(?:white_check_mark|heavy_check_mark|(?:large_)?green_(?:circle|heart|square)):|[✅✔🟢💚🟩])/u;
const redEmoji =
  /^\W{0,4}?(?::(?:red_circle|rotating_light|fire|x|warning|bangbang|exclamation|no_entry|sos):|[🔴🚨🔥❌⚠❗⛔])/u;

export interface State {
  isResolved: boolean;
  /** Set when the state word is also a severity, as `WARNING` is. */
  severity: Severity | null;
}

/**
 * Reads a state field, then a mark such as `[OK]`, then a sentence, then the colour. Signs that
 * disagree mean firing, since a swallowed alert is worse than a page for a recovery.
 */
export function readState(card: Card): State {
  // Code is quoted data, such as an error's message.
  const own = card.pieces.flatMap((piece) => (piece.isCode ? [] : piece.lines));
  const opening = openingOf(own, card.headings);
  const lines = opening.map(bare);
  const fields = statesInFields(own);
  const clauses = lines.flatMap((line) => badNews.exec(line)?.[0] ?? []);
  const ratings = [...fields, ...lines.flatMap(marksIn), ...clauses.map(lastWord)];
  return {
    isResolved: isRecovery(fields, lines, colourOf(card.colours, opening)),
    severity: ratings.map(readSeverity).find(Boolean) ?? null,
  };
}

function isRecovery(fields: string[], lines: string[], colour: Colour): boolean {
  const [first = ''] = lines;
  const marks = lines.flatMap(marksIn).filter((word) => stateIn(word));
  const stated = fields.length > 0 ? fields : marks;
  if (stated.length === 0) return saysRecovered(lines, colour);
  if (stated.some((word) => isEnded.test(word))) {
    // In `[CRITICAL] [RESOLVED] …` the first word is a severity, not a state.
    const states = stated.filter((word) => !readSeverity(word));
    return (fields.length > 0 ? states : states.slice(0, 1)).every((word) => isGood.test(word));
  }
  if (colour === 'red' || [...stated, ...marks].some((word) => isBad.test(word))) return false;
  if (lines.some((line) => /\b0 (?:out )?of \d/.test(line))) return false;
  if (
    colour === 'green' ||
    goodNews.test(first) ||
    marksIn(first).some((word) => isGood.test(word))
  )
    return true;
  // An `OK` further down may be about something else, as under `Backup failed`.
  return fields.length > 0 && !lines.some((line) => trouble.test(line));
}

function statesInFields(lines: string[]): string[] {
  const { level = '', resolved, ...labels } = readLabels(lines);
  const states = Object.entries(labels).flatMap(([name, value]) =>
    stateField.test(name) ? (stateIn(value) ?? []) : [],
  );
  if (resolved === 'true') states.push('resolved');
  // Beside a state, `level` is a severity.
  return states.length > 0 ? states : [stateIn(level) ?? []].flat();
}

function openingOf(lines: string[], headings: string[]): string[] {
  const titles = new Set(headings);
  // A field such as `Last backup: OK` is about something else.
  const isField = (line: string): boolean => !titles.has(line) && /^[\w ]{1,40}: /.test(line);
  const sentences = (some: string[]): string[] =>
    some.filter((line) => !isField(line)).map((line) => line.slice(0, OPENING_LENGTH));
  const opening = sentences(lines.slice(0, OPENING_LINES));
  // A list of checks may have its one failure anywhere.
  const isList = opening.map(bare).filter(hasGoodState).length > 1;
  return isList
    ? [...opening, ...sentences(lines.slice(OPENING_LINES)).filter(hasBadState)]
    : opening;
}

function hasGoodState(line: string): boolean {
  return (
    goodNews.test(line) || marksIn(line).some((word) => isGood.test(word) && !isEnded.test(word))
  );
}

function hasBadState(line: string): boolean {
  return badNews.test(line) || marksIn(bare(line)).some((word) => isBad.test(word));
}

function marksIn(line: string): string[] {
  const marks = [...line.matchAll(mark)].flatMap(([whole, bracketed, leading, trailing]) => {
    // `api is down, disk: OK` ends with the state of something else.
    const isAside =
      trailing && trouble.test(line.slice(0, -whole.length)) && !isEnded.test(trailing);
    return isAside ? [] : (bracketed ?? leading ?? trailing ?? []);
  });
  const words = [...(capsPrefix.exec(line)?.slice(1) ?? []), ...marks];
  // A recovery is also something that databases do, and that can go wrong.
  const isProcess = (word: string): boolean =>
    /^recovery$/i.test(word) &&
    (word === 'RECOVERY' ? /RECOVERY\W{1,4}(?:fail|error|stuck|timed)/i : trouble).test(line);
  return words.map((word) => (isProcess(word) ? 'failed' : word));
}

function saysRecovered(lines: string[], colour: Colour): boolean {
  if (colour === 'red') return false;
  const present = lines.map((line) => line.replace(past, '').trim());
  const clauseIn = (line: string): RegExpExecArray | null =>
    goodNews.exec(line) ?? capsGoodNews.exec(line);
  const at = present.findIndex((line, index) =>
    index === 0 ? clauseIn(line) : goodNews.test(line),
  );
  const line = present[at];
  if (line === undefined)
    return colour === 'green' && !present.some((one) => badNews.test(one) || trouble.test(one));

  const { index = 0, 0: clause = '' } = clauseIn(line) ?? {};
  const [before, after] = [line.slice(0, index), line.slice(index + clause.length)];
  if (doubt.test(before) || reservation.test(line)) return false;
  if (colour === 'green') return true;
  if (otherSense.test(line) || (!goodNews.test(line) && trouble.test(before))) return false;
  const isOfEvent = /\b(?:incident|alert|issue|problem|alarm) (?:\S+ )?$/i.test(before);
  if (before && !isOfEvent && present.slice(at + 1).some((one) => isOtherBadNews(one, line)))
    return false;
  // After `Alert resolved:` or `is OK:`, bad news only names what has ended.
  const isNamedAfter = /^(?::| [-–—] )/.test(after) && (isOfEvent || clause.endsWith(' OK'));
  const rest = [...present.slice(0, at), isNamedAfter ? '' : after.replace(/^ from [^,;]*/, '')];
  return !badNews.test(before) && !rest.some((one) => badNews.test(one) || trouble.test(one));
}

/** Below a recovery, bad news of the same subject only quotes the alert. */
function isOtherBadNews(line: string, recovery: string): boolean {
  const subject = line.slice(0, badNews.exec(line)?.index ?? 0);
  const known = new Set(['the', ...wordsIn(recovery)]);
  return wordsIn(subject).some((word) => !known.has(word));
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d][\p{L}\d_-]*/gu) ?? [];
}

type Colour = 'red' | 'green' | undefined;

/** Amber counts as red: it is no recovery. */
function colourOf(colours: string[], [first = '']: string[]): Colour {
  const seen = colours.map(readColour);
  if (seen.includes('red') || redEmoji.test(first)) return 'red';
  return seen.includes('green') || greenEmoji.test(first) ? 'green' : undefined;
}

function readColour(colour: string): Colour {
  if (colour === 'good') return 'green';
  if (colour === 'danger' || colour === 'warning') return 'red';
  const hex = colour.replace(/^#?(\w)(\w)(\w)$/, '$1$1$2$2$3$3');
  const parts = /^#?([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i.exec(hex)?.slice(1) ?? [];
  const [red = 0, green = 0, blue = 0] = parts.map((part) => parseInt(part, 16));
  if (green > red + 30 && green > blue + 20) return 'green';
  return red >= green && red > blue + 60 ? 'red' : undefined;
}

function lastWord(clause: string): string {
  return /attention$/i.test(clause) ? 'warning' : (clause.split(' ').at(-1) ?? '');
}

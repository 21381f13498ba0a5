import { firstMatch, type Card } from '../../../../slack/read/card.js';
import { maskVolatile } from '../mask-volatile.js';
import type { ParsedAlert } from '../vendor.js';
import { sortFields } from './fields.js';
import {
  badNews,
  bare,
  goodNews,
  mark,
  opening,
  past,
  capsPrefix,
  capsBadNews,
  capsGoodNews,
} from './words.js';

/** How a sentence names its check: `[name] [Down]`, `“name” is`, `alert for name has`, `Host Alert: name is`. */
const names = [
  /^\[([^\]]{1,200})\] \[ ?(?:up|down) ?\]/i,
  /^(?:the \w{1,20} )?["“]([^"”]{1,200})["”] (?:is|has) /i,
  /\b(?:service|host) alert: (.{1,200}?) is /i,
  /\balert for (.{1,200}?) (?:has been|is|was) (?:triggered|resolved)/i,
];
const place = /^(?:host(?:name)?|instance|service|env(?:ironment)?|cluster|region)=/;
const goodWord = /\b(?:succeeded|successful(?:ly)?|passed|up|ok|resolved)\b/i;
/** Words that differ between a firing and its recovery. */
const filler =
  /(?<![\w./-])(?:^ ?an?|the|new|alerts?|alarm|incident|issue|problem|monitor|notification|failed|failing|succeeded|successful(?:ly)?|passed|triggered|firing|(?:automatically )?resolved|down|up|ok|is|again)(?![\w/-]|\.\w)/gi;
/** In capitals, these words name the type of notification. */
const noticeKind = /\b(?:RECOVERY|ACKNOWLEDGEMENT)(?= notification)/;
/** `db-1`, `10.0.0.1` or `web/disk`, which a recovery is likely to repeat. */
const nameLike = /^(?=.*[\d./_-])[a-z][\w./:-]*$|^\d{1,3}(?:\.\d{1,3}){3}/i;

/**
 * Identifies an alert by the sender's key, else the check's name, else the first line's subject.
 * Other fields become traits. Other words become detail, unless the check is named.
 */
export function identify(
  card: Card,
  isResolved: boolean,
): Pick<ParsedAlert, 'identity' | 'traits' | 'detail'> {
  const lines = card.lines.map(bare).filter(Boolean);
  const headings = card.headings.map(bare);
  const { keys, names: labelled, others, prose, hasState } = sortFields(lines, headings);
  const sender = plain(bare(card.senderName));
  if (keys.length > 0) {
    const traits = others.filter((field) => place.test(field));
    return { identity: [sender, keys.sort()], traits, detail: [] };
  }

  const links = card.pieces.flatMap((piece) => piece.links);
  const [, region = ''] = firstMatch([...links, ...lines], /[?&]region=([\w-]+)/);
  const written = names.flatMap((name) => firstMatch(lines.slice(0, 3), name)[1] ?? []);
  const name = [...labelled, ...written].sort();
  if (written.length > 0 || (name.length > 0 && hasState)) {
    const mentioned = written.length > 0 ? [] : namesIn(plain(headings[0] ?? ''));
    return {
      identity: [sender, region, name],
      traits: [...others, ...mentioned],
      detail: card.links.map(maskVolatile),
    };
  }

  const parts = prose.flatMap(partsOf).flatMap(splitAtMeasurement).map(plain).filter(Boolean);
  const subject = name.length > 0 ? name : parts[0];
  const rest = parts.filter((part) => part !== subject);
  // A doubtful recovery gets its own identity, or the next real alert would count as its repeat.
  const isDoubted =
    !isResolved &&
    goodWord.test((prose[0] ?? '').replace(badNews, '').replace(/\bOK ?(?:->|→)/, ''));
  return {
    identity: [sender, region, subject ?? ''],
    traits: [...others, ...rest.flatMap(namesIn), ...prose.slice(1).flatMap(subjectOf)],
    detail: [...new Set([...rest, ...links.map(maskVolatile), ...(isDoubted ? ['doubted'] : [])])],
  };
}

/** Splits a line around the words that give the state. */
function partsOf(line: string): string[] {
  const text = unmarked(line)
    .replace(past, '')
    .replace(/\bplugin output:.*/i, '')
    .trim();
  return [badNews, goodNews, opening, capsGoodNews, capsBadNews, / [-–—] (?=reason|cause)/i].reduce(
    (parts, divider) => parts.flatMap((part) => part.split(divider)),
    [text],
  );
}

/** Splits `disk is 95% full` at the measurement, which takes the place of a state word. */
function splitAtMeasurement(part: string): string[] {
  return maskVolatile(part).split(/ (?:is|are) (?=#)/);
}

function unmarked(line: string): string {
  return line
    .replace(capsPrefix, '')
    .replace(noticeKind, '')
    .replace(mark, ' ')
    .trim()
    .replace(mark, ' ');
}

/** The words that look like names, and `api` in a part that begins `for api`. */
function namesIn(part: string): string[] {
  const words = part.split(' ');
  const isPlaced = /^(?:on|for|in) /.test(part);
  return words.filter((word, index) => nameLike.test(word) || (isPlaced && index === 1));
}

/** Finds `queue mail` in `queue mail is stuck`. */
function subjectOf(line: string): string[] {
  const [, subject] = /^([\w ./-]{1,60}?) (?:is|are) /.exec(unmarked(line)) ?? [];
  return subject ? [plain(subject)].filter(Boolean) : [];
}

/** Strips measurements, filler words and punctuation. */
function plain(text: string): string {
  const words = maskVolatile(text)
    .replace(filler, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+(?:[_./:-]+[\p{L}\p{M}\p{N}]+)*\+*/gu);
  return words?.join(' ') ?? '';
}

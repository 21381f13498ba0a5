import { firstMatch, type Card } from '../../../../slack/read/card.js';
import { steady } from '../steady.js';
import type { Reading } from '../vendor.js';
import { sortFields } from './fields.js';
import {
  badNews,
  bare,
  goodNews,
  mark,
  opening,
  past,
  shout,
  shoutedBadNews,
  shoutedGoodNews,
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
/** Words that come and go with the state. */
const filler =
  /(?<![\w./-])(?:^ ?an?|the|new|alerts?|alarm|incident|issue|problem|monitor|notification|failed|failing|succeeded|successful(?:ly)?|passed|triggered|firing|(?:automatically )?resolved|down|up|ok|is|again)(?![\w/-]|\.\w)/gi;
/** In capitals, these say which kind of notice it is. */
const noticeKind = /\b(?:RECOVERY|ACKNOWLEDGEMENT)(?= notification)/;
/** `db-1`, `10.0.0.1` or `web/disk`, which a recovery is likely to repeat. */
const nameLike = /^(?=.*[\d./_-])[a-z][\w./:-]*$|^\d{1,3}(?:\.\d{1,3}){3}/i;

/**
 * Goes by the sender's key, or the check's name, or else the subject of the first line. Other fields
 * are traits. Other words are detail, unless they are what a named check saw this time.
 */
export function identify(
  card: Card,
  isResolved: boolean,
): Pick<Reading, 'identity' | 'traits' | 'detail'> {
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
      detail: card.links.map(steady),
    };
  }

  const parts = prose.flatMap(partsOf).flatMap(aroundReading).map(plain).filter(Boolean);
  const subject = name.length > 0 ? name : parts[0];
  const rest = parts.filter((part) => part !== subject);
  // Good news that was not trusted as a recovery must not swallow the bad news that follows it.
  const isDoubted =
    !isResolved &&
    goodWord.test((prose[0] ?? '').replace(badNews, '').replace(/\bOK ?(?:->|→)/, ''));
  return {
    identity: [sender, region, subject ?? ''],
    traits: [...others, ...rest.flatMap(namesIn), ...prose.slice(1).flatMap(subjectOf)],
    detail: [...new Set([...rest, ...links.map(steady), ...(isDoubted ? ['doubted'] : [])])],
  };
}

/** What comes before and after the words that give the state. */
function partsOf(line: string): string[] {
  const text = unmarked(line)
    .replace(past, '')
    .replace(/\bplugin output:.*/i, '')
    .trim();
  return [
    badNews,
    goodNews,
    opening,
    shoutedGoodNews,
    shoutedBadNews,
    / [-–—] (?=reason|cause)/i,
  ].reduce((parts, divider) => parts.flatMap((part) => part.split(divider)), [text]);
}

/** In `disk is 95% full`, the reading stands where the state would. */
function aroundReading(part: string): string[] {
  return steady(part).split(/ (?:is|are) (?=#)/);
}

function unmarked(line: string): string {
  return line
    .replace(shout, '')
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

/** `queue mail` in `queue mail is stuck`. */
function subjectOf(line: string): string[] {
  const [, subject] = /^([\w ./-]{1,60}?) (?:is|are) /.exec(unmarked(line)) ?? [];
  return subject ? [plain(subject)].filter(Boolean) : [];
}

/** Without readings, filler and punctuation. */
function plain(text: string): string {
  const words = steady(text)
    .replace(filler, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+(?:[_./:-]+[\p{L}\p{M}\p{N}]+)*\+*/gu);
  return words?.join(' ') ?? '';
}

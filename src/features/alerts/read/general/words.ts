import { stripVTControlCharacters } from 'node:util';

// The words in which monitoring tools say that something is wrong, or no longer is.

/** Words that mean a recovery, whatever the card's colour. */
const ended = 'resolved|recovered|recovery|cleared';
/** Recovery words that are seldom part of a name, unlike `online` or `normal`. */
const plainGood = `${ended}|ok|up|(?:all )?clear|closed|fixed|healthy|restored`;
const good = `${plainGood}|okay|normal|online|operational|passing|available|reachable`;
const bad =
  'firing|fired|triggered|re-?triggered|alerting|alarm|problem|down|failed|failing|failure|unhealthy|offline|unavailable|unreachable|degraded|critical|crit|warning|warn|error|open|opened|active|activated|acknowledged|unknown|no[ _]?data|insufficient[ _]data';
/** Severity words, which say nothing of the state. */
const rating = String.raw`p[0-5]|sev-?[0-5]|info|alert`;

export const pattern = (source: string, flags = 'i'): RegExp => new RegExp(source, flags);

const word = String.raw`(${plainGood}|${bad}|${rating})`;
const span = String.raw`(?:(?:about |and )?\d{1,6} ?[a-z]{1,7}\b,? ?){1,5}`;
/** `OK: 0` and `Resolved: no` are fields. */
const notAField = String.raw`(?! ?(?:\d{1,9}(?:$|[,;]| \|| of )|(?:false|no)\b))`;

/** A state set apart from the sentence: `[Down]`, `(resolved)`, `OK: …`, `Resolved in 5m: …`, `… - UP`. */
export const mark = pattern(
  [
    String.raw`[[(] ?${word}(?:: ?\d{1,6})? ?[\])]`,
    String.raw`^\W{0,8}${word}(?: (?:in|after) ${span})?(?: ?[:|!]${notAField}| [-–—] |$)`,
    String.raw`(?: [-–—|]|:)(?: (?:${good}|${bad}) ?(?:->|→))? (${good}|${bad})[.!]?$`,
  ].join('|'),
  'gi',
);
/** In capitals, a first word needs no punctuation: `RECOVERY db-1`. */
export const capsPrefix = pattern(
  String.raw`^\W{0,8}(${`${ended}|ok|up|${bad}`.toUpperCase()}) (?!(?:FAIL|ERROR|TIME|MODE|fail|time|mode)|(?:NOT|TO|OF|to|of|is|has|in|from|job|stuck)\b)`,
  '',
);

const verb = String.raw`(?:is|are|(?:has|have) been|went|came|now|(?:changed|went|returned|back|transitioned)(?: from (?:state )?\w{1,20})? to)(?: (?:now|back|still|again|currently|in|state)){0,3}`;
const event = 'incident|alert|issue|problem|alarm';
const goodClause = [
  String.raw`${verb} (?:resolved|recovered|cleared|ok|okay|up|fixed|healthy|normal|online|restored|operational|passing|reachable)(?: again)?`,
  String.raw`(?:(?:has|have|was) )?(?:auto-?|automatically )?(?:recovered|resolved|cleared)`,
  String.raw`(?<=\b(?:${event}) (?:#?\d[\w.]{0,30} )?)(?:(?:is|was|has been) )?(?:closed|stopped|ended)`,
  String.raw`(?<=\b(?:check|probe|connection|backup) )(?:passed|succeeded)`,
  String.raw`(?:is |are )?no longer (?:${bad})`,
  String.raw`(?:is |are )?(?:back (?:up|online)|up again)`,
];
/** A program that `recovered from a panic` is reporting a fault. */
const fromTrouble = String.raw`(?<=\w recovered) from (?!.{0,40}\b(?:panic|exception|crash))`;
/** What may follow `is up` if it is a state: not `is up 40%`. */
const clauseEnd = String.raw`(?=$|[.,;!)]|:${notAField}|${fromTrouble}| [-–—|([]| (?:after|on|at|in|(?<!up )for|since|now|as|and|(?:with a )?value|automatically|by [^\d]|from (?:${bad}))\b)`;

/** A clause that reports a recovery. */
export const goodNews = pattern(String.raw`(?<![\w./-])(?:${goodClause.join('|')})${clauseEnd}`);
/** In capitals, a state needs no verb: `api UP`, `DISK OK - 53% free`. `200 OK` is none. */
export const capsGoodNews = /(?<=[^\d\s] )(?:OK|UP|PASSED)(?=[.!]?$| [-–—] )/;
export const capsBadNews = /(?<= )(?:CRITICAL|WARNING|DOWN|FAILED)(?=[.!]?$| [-–—] )/;
export const badNews = pattern(
  String.raw`(?<![\w./-])(?:${verb} (?:${bad}|not (?:${good}|responding))|(?:has|have) (?:triggered|fired|failed)|needs attention)(?![\w/-])`,
);
/** A bare word that opens an alert, as in `incident started`. */
export const opening = pattern(
  String.raw`(?<=\b(?:${event}) (?:#?\d[\w.]{0,30} )?)(?:started|opened|triggered)\b|(?<=\b(?:check|probe|connection|backup) )failed\b`,
);

/** How long an outage lasted, which only a recovery says. */
export const past = pattern(
  String.raw`\((?:(?:${event}) )?(?:was|is raised|had) [^()]{0,80}\)|\b(?:it )?(?:was|after being|had been) (?:${bad}) for ${span}|\bafter ${span}`,
  'gi',
);

const emoji = /(?<!\w):[a-z_+-][\w+-]{0,40}:(?!\w)|\p{Extended_Pictographic}|\uFE0F/gu;

/** `[Warn on {host:db-1}]` */
const scopedMark = pattern(String.raw`\[${word} on (\{[^{}]{0,500}\})\]`);

/** Strips emoji and terminal colours, and normalises Unicode and scoped marks. */
export function bare(line: string): string {
  const text = stripVTControlCharacters(line).replace(emoji, '').normalize('NFKC');
  return text.replace(scopedMark, '[$1] $2').trim();
}

/** The name of a field that holds the state now. */
export const stateField =
  /^(?:(?:current|new|alarm|alert|monitor|check|service|host|event|incident|issue|problem|trigger|health)_)?(?:state|status)(?:_value)?$|^(?:monitor_condition|(?:notification|alert|event)_(?:type|action|transition)|transition|action|event)$/;

export const isEnded = pattern(`^(?:${ended}|resolve)$`);
export const isGood = pattern(`^(?:${good}|resolve|close)$`);
export const isBad = pattern(`^(?:${bad}|trigger)$`);

/** The state that a field's value names, as `✅ OK` and `incident.resolved` do. */
export function stateIn(value: string): string | undefined {
  const text = bare(value);
  return [
    text,
    text.replace(/^\w{1,20}[._]/, (prefix) => (/^(?:not|un|no)/i.test(prefix) ? prefix : '')),
  ].find((one) => isGood.test(one) || isBad.test(one));
}

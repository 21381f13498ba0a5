import { STATUS_CODES } from 'node:http';

const pattern = (...parts: string[]): RegExp => new RegExp(parts.join(''), 'gi');

/** Not the tail of a name, an address or another number. */
const alone = String.raw`(?<![\w./#-]|\w[:,])`;
/** After these nouns, a number is an id rather than a measurement. */
const unnamed = String.raw`(?<!\b(?:https?|status|code|error|port|node|host|server|shard|partition|worker|replica|instance|pod|job|queue|disk|rack|zone|cluster|tenant|customer|account|order|version|id):? )`;
const number = String.raw`\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,20})?`;
const ends = String.raw`(?![\w-]|[.:]\d)`;
const month = String.raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)`;
const weekday = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?`;
const clock = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[ap]m)?(?:Z| ?[+-]\d\d:?\d\d)?`;

const times = [
  pattern(alone, String.raw`\d{4}[-/]\d\d[-/]\d\d(?:[T ]${clock})?`, ends),
  pattern(
    alone,
    String.raw`(?:\d\d?/\d\d?/(?:\d{4}|\d\d(?= \d\d?:))|\d\d?\.\d\d?\.20\d\d|20\d\d\.\d\d\.\d\d(?= \d\d?:))`,
    ends,
  ),
  pattern(
    alone,
    weekday,
    String.raw`(?:${month} \d\d?(?:st|nd|rd|th)?|\d\d? ${month})(?:,? \d{4})?`,
    ends,
  ),
  pattern(alone, clock, ends),
  pattern(
    String.raw`(?<=(?:\b|_)(?:(?:time|timestamp|ts|at|since)(?:=|:? )|(?:from|to|start|end)=))1\d{9}(?:\d{3}|\.\d{1,9})?`,
    ends,
  ),
  pattern(
    String.raw`(?<=(?:\b|_)(?:request|trace|span|event|unique|transition)[ _-]?id(?:=|:? ))[\w-]+`,
  ),
];

/** Matches ` on mq-1 is ` in `depth on mq-1 is 311`. A status code is kept: it identifies the problem. */
const ofSubject = String.raw` (?:on|of|for|in)(?: [\w./:-]{1,80}){1,2}(?<!status|code) (?:is|was|reached) `;

const measurements = [
  pattern(alone, number, String.raw` ?(?:%|percent\b|°[CF]|퍼센트|건|회|초|분|개)`),
  pattern(alone, number, String.raw` ?(?:[nµum]s|[kmgt]i?b|[kmg]?bps|rps|qps|req/s)`, ends),
  pattern(
    String.raw`(?<=(?:\b|_)(?:values?|reading|observed|actual|latest|used|free|remaining|pending|backlog|temp|temperature|utili[sz]ation|ratio|score|p\d\d|ms|seconds|percent|pct|bytes|[kmg]b|count|total|current|rate|usage|load|average|avg|latency|duration|lag|depth|length|size|events|occurrences|restarts|retries|attempts?)(?: ?[=:] ?| | (?:is|was|at|of) |${ofSubject}))-?`,
    number,
    ends,
  ),
  pattern(String.raw`(?<=(?:\b(?:is|was|at|reached)|[<>]) )\d{1,15}\.\d{1,20}`, ends),
  pattern(
    String.raw`(?<!(?:version|release|build|tag|id|\bv) ?[=:] ?)(?<== ?|: |\[|\(|, )-?\d{1,15}\.\d{1,20}(?:e[+-]?\d{1,3})?`,
    ends,
  ),
  pattern(
    String.raw`(?<=\b(?:cpu|memory|mem|swap)(?: ?[=:] ?| (?:is|at) | (?=\d{1,15}\.)))`,
    number,
    ends,
  ),
  pattern(alone, unnamed, number, String.raw`(?= \((?:threshold|limit|max|min)\b)`),
  pattern(
    alone,
    unnamed,
    number,
    String.raw` ?(?:/|(?:out )?of (?:the last )?)`,
    number,
    String.raw`(?= [a-z])`,
  ),
];

const counts = [
  pattern(String.raw`(?<=\b(?:errors|failures)(?:=|: ))(${number})`, ends),
  pattern(
    alone,
    unnamed,
    `(${number})`,
    String.raw`(?:[smhdx](?:\d\d?[ms]){0,2}| ?(?:sec|second|min|minute|hour|day|byte|time|error|failure|event|request|message|connection|restart|occurrence|user|alert|item|job|row|datapoint|packet|pod|host|check|week)s?)`,
    ends,
  ),
];

/**
 * Masks what changes between repeats of one alert: times, measurements and counts. A number that
 * could be a name stays, since a swallowed alert is worse than an extra run.
 */
export function maskVolatile(text: string): string {
  const unmeasured = [...times, ...measurements].reduce(
    (rest, changing) => rest.replace(changing, '#'),
    text,
  );
  return counts.reduce(
    (rest, count) =>
      rest.replace(count, (whole, amount: string) => (isHttpFailure(amount) ? whole : '#')),
    unmeasured,
  );
}

/** `500 errors` and `404s` may name a status rather than a count. */
function isHttpFailure(amount: string): boolean {
  return Number(amount) >= 400 && amount in STATUS_CODES;
}

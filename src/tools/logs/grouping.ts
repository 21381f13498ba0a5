import { groupBy } from '../../core/collections.js';

/** Only this many characters of a message are compared. */
const COMPARED_LENGTH = 500;

const HTTP_STATUS =
  /^(?:20[0-46]|30[1-478]|4(?:0\d|1[0-7]|2[2-9]|31|44|51|99)|5(?:0[0-8]|1[01]|2[0-9]))$/;
const BEFORE_CODE =
  /(?:(?<![a-z])(?:code|status|errno|sqlstate|signal)|(?:status|error|exit).?code)\W{0,3}$/i;
const BEFORE_STATUS = /\b(?:http(?:\/[\d.]+)?|answered|returned|responded|got|with|error)\W{0,3}$/i;
const BEFORE_ID = /(?:id|#|order|user|item|line|row)\W{0,2}$|\/[\w-]+\/$/i;
const UNIT = /^ ?(?:%|(?:[nµum]?s|secs?|seconds?|[kmg]i?b|bytes?|rows?|items?)\b)/i;
/** Words whose digits are part of the name. */
const NAME = /^(?:s3|ec2|k8s|oauth2|x509|utf-?8|ipv[46]|http2|v\d|(?:ora|tns)-\d{5}|e\d{4,5})$/i;

const EMAIL = /(?<![\w.+-])[\w.+-]+@[\w.-]+/g;
/** Ids that the digit rule could miss: UUIDs, hex strings and prefixed ids. */
const ID =
  /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{8,})\b|(?<=\b[a-z]{2,6}_)(?=[a-z]*[A-Z])[A-Za-z]{8,}\b/g;
const SLOT = '\0';
const WORD = /[^\s"'`/=:,()[\]{}]+/g;
const MAX_WORDS = 20;
/** A word with this many values is an id. Fewer values may be hosts or exception types. */
const MIN_ID_VALUES = 20;

interface Shape {
  /** The message with each id and measurement replaced by a placeholder. */
  form: string;
  /** Each placeholder's original value, if it may be an HTTP status. */
  statuses: (string | undefined)[];
}

interface Kind<T> {
  form: string;
  items: T[];
}

/** Groups items whose messages differ only in ids and measurements, largest group first. */
export function groupByMessage<T extends { message: string }>(items: T[]): T[][] {
  const shaped = items.map((item) => ({ item, ...shapeOf(item.message) }));
  const kinds = [...groupBy(shaped, ({ form }) => form)].flatMap(([form, alike]) => {
    // A bare 503 counts as a status if every value in that position is a valid status.
    const slots = [...alike[0].statuses.keys()].filter((slot) =>
      alike.every(({ statuses }) => statuses[slot]),
    );
    const byStatus = groupBy(alike, ({ statuses }) => slots.map((slot) => statuses[slot]).join());
    return [...byStatus].map(([statuses, group]) => ({
      form: `${form} ${statuses}`,
      items: group.map(({ item }) => item),
    }));
  });
  return mergeNames(kinds).sort((a, b) => b.length - a.length);
}

/** Merges groups that differ in one word with many values, such as a user name. */
function mergeNames<T>(kinds: Kind<T>[]): T[][] {
  const gaps = kinds.flatMap((kind) =>
    [...kind.form.matchAll(WORD)]
      .slice(0, MAX_WORDS)
      .filter(([word]) => !/\d/.test(word))
      .map(({ 0: word, index }) => {
        const around = [kind.form.slice(0, index), kind.form.slice(index + word.length)];
        return { kind, word, around: around.join('\n') };
      }),
  );
  const mergedInto = new Map<Kind<T>, Kind<T>>();
  const rootOf = (kind: Kind<T>): Kind<T> => {
    for (let next; (next = mergedInto.get(kind));) kind = next;
    return kind;
  };
  for (const [around, alike] of groupBy(gaps, (gap) => gap.around)) {
    if (alike.length < 2 || !/\p{L}/u.test(around)) continue;
    const isManyIds = alike.some(
      ({ kind, word }) => word === SLOT && kind.items.length >= MIN_ID_VALUES,
    );
    const members = alike.filter(
      ({ kind, word }) =>
        alike.length >= MIN_ID_VALUES || (isManyIds && (word === SLOT || kind.items.length === 1)),
    );
    const [first, ...others] = new Set(members.map(({ kind }) => rootOf(kind)));
    if (first) for (const other of others) mergedInto.set(other, first);
  }
  return [...groupBy(kinds, (kind) => rootOf(kind).form).values()].map((group) =>
    group.flatMap(({ items }) => items),
  );
}

function shapeOf(message: string): Shape {
  const text = message
    .slice(0, COMPARED_LENGTH)
    .replaceAll(SLOT, '')
    .replace(EMAIL, '0')
    .replace(ID, '0');
  const statuses: Shape['statuses'] = [];
  const form = text.replace(/\w(?:[\w-]|(?<=\d)[.,:+](?=\d))*/g, (word: string, at: number) => {
    if (!/\d/.test(word) || NAME.test(word)) return word;
    const [before, after] = [text.slice(Math.max(0, at - 20), at), text.slice(at + word.length)];
    const isStatus = HTTP_STATUS.test(word) && !UNIT.test(after) && !BEFORE_ID.test(before);
    if (isStatus && BEFORE_STATUS.test(before)) return word;
    if (word.length <= 5 && BEFORE_CODE.test(before)) return word;
    statuses.push(isStatus ? word : undefined);
    // Keep the prefix of a name such as redis-7d9f-x2, which identifies the service.
    return (/^(?:[a-z]+[-_])*/i.exec(word)?.[0] ?? '') + SLOT;
  });
  const unitless = form
    .split(SLOT)
    .map((part) => part.replace(UNIT, ''))
    .join(SLOT);
  // Truncate again, because the first cut's position depends on the length of the ids.
  return { form: unitless.slice(0, COMPARED_LENGTH / 2), statuses };
}

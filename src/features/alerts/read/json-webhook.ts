import type { Alert } from '../../../core/alert.js';
import { isObject, type Json, type JsonObject } from '../../../core/json.js';
import { toCard, type Card } from '../../../slack/read/card.js';
import { objectsOf, textOf } from '../../../slack/read/loose.js';
import { toLines } from '../../../slack/read/mrkdwn.js';
import { keyField } from './general/fields.js';
import { readAnySender } from './general/index.js';
import { MAX_LABELS, invalidWebhook } from './invalid-webhook.js';
import { tagsIn, toLabels, type Pair } from './labels.js';
import { toAlert } from './to-alert.js';
import { readBotCard } from './vendors/index.js';

const MAX_DEPTH = 6;

/** The fields that can be a title, the likeliest first. */
const titleFields = [
  /^(?:alert_|incident_|event_)?(?:title|subject|summary)$/,
  /^(?:msg|message|text)$/,
  /^(?:(?:alarm|alert|monitor|check|rule|policy|incident)_?)?name$|^(?:alert_rule|alert|alarm|monitor|check)$/,
  /^description$/,
  keyField,
  /_(?:title|subject|summary)$/,
  /_(?:name|message)$/,
];
/** Field names that need their parent's name as a prefix to mean anything. */
const vague = new Set(['name', 'id', 'value', 'type', 'state', 'status']);
const wrappers = new Set([
  'data',
  'payload',
  'body',
  'metadata',
  'attributes',
  'detail',
  'message',
  'essentials',
  'labels',
]);

/** Reads any other sender's JSON: a Slack message, or fields at any depth. */
export function readJsonWebhook(body: JsonObject): Alert {
  if (Array.isArray(body.attachments) || Array.isArray(body.blocks)) {
    const card = toCard(body);
    if (card.lines.length > 0) return toAlert(readBotCard(card), card);
  }
  if (textOf(body.Type).endsWith('Confirmation'))
    throw invalidWebhook(
      "It is an SNS subscription's confirmation, and the bot opens no address that a sender gives.",
    );
  // SNS holds an alarm's JSON as text.
  const pairs = pairsIn(body.Type === 'Notification' ? unwrapSns(body) : body, '', 0);
  if (pairs.length > MAX_LABELS)
    throw invalidWebhook(`The body has more than ${MAX_LABELS} fields.`);
  const [heading] = titleFields.flatMap((field) => pairs.filter(([name]) => field.test(name)));
  if (!heading)
    throw invalidWebhook('The body has no list of "alerts", and no "title", "message" or "name".');

  const [title = '', ...more] = toLines(heading[1]);
  const fields = pairs.map(([name, value]) => `${name}: ${toLines(value).join(' ')}`);
  const isName = !titleFields.slice(0, 2).some((field) => field.test(heading[0]));
  const lines = [title, ...more, ...fields.filter((_, at) => isName || pairs[at] !== heading)];
  const card: Card = {
    senderName: '',
    headings: [title],
    links: [],
    colours: [textOf(body.color)],
    hasAttachments: false,
    pieces: [{ lines, links: [] }],
    lines,
  };
  const tags = pairs.flatMap(([name, value]) => (name === 'tags' ? tagsIn(value) : []));
  return toAlert(readAnySender(card, { ...toLabels(tags), ...toLabels(pairs) }), card);
}

function unwrapSns({ Subject = null, Message = null }: JsonObject): JsonObject {
  try {
    return { Subject, Message: JSON.parse(textOf(Message)) as Json };
  } catch {
    return { Subject, Message };
  }
}

/** Flattens an object to snake_case pairs, with its own fields before nested ones. */
function pairsIn(object: JsonObject, parent: string, depth: number): Pair[] {
  if (depth > MAX_DEPTH) return [];
  const own: Pair[] = [];
  const nested: Pair[][] = [];
  for (const [key, value] of Object.entries(object)) {
    const name = key
      .replace(/([a-z\d])([A-Z])/g, '$1_$2')
      .replace(/[^\p{L}\d]+/gu, '_')
      .toLowerCase();
    const isPast = /^(?:old|prev|last)/.test(parent);
    const full = parent && (vague.has(name) || isPast) ? `${parent}_${name}` : name;
    if (isObject(value)) nested.push(pairsIn(value, wrappers.has(name) ? parent : full, depth + 1));
    nested.push(objectsOf(value).flatMap((tag) => pairsIn(tagOf(tag), '', depth + 1)));
    const text = [value]
      .flat()
      .filter((one) => typeof one !== 'object')
      .join(', ')
      .trim();
    if (text) own.push([full, text]);
  }
  return [...own, ...nested.flat()];
}

/** Reads `{ key: host, value: db-1 }`. Other objects in a list are measurements or history. */
function tagOf({ key, name, value = null }: JsonObject): JsonObject {
  const label = textOf(key ?? name);
  return label ? { [label]: value } : {};
}

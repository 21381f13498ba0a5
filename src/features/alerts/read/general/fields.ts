import { pairsIn, toLabels } from '../labels.js';
import { maskVolatile } from '../mask-volatile.js';
import { readSeverity, severityLabels } from '../severity.js';
import { stateField, stateIn } from './words.js';

/** Fields that hold the name of the check. */
const nameField =
  /^(?:(?:alarm|alert|monitor|check|rule|policy|condition|trigger|problem)_?name|alarm|monitor|check|(?:alert_)?rule)$/;
/** Fields that hold the sender's own key for the problem. */
export const keyField =
  /^(?:(?:dedup|deduplication|incident|alert|aggregation)_key|fingerprint|alarm_arn|check_id)$/;
/** Fields that hold a time or a measurement. */
const volatileField =
  /(?:^|_)(?:last|time|timestamp|ts|date|at|since|started|ended|duration|downtime|uptime|age|value|values|count|total|consecutive|opdata)(?:_|$|\()/;
/** Fields that describe a notification rather than its problem. */
const perMessageField =
  /(?:^|_)(?:old|prev|previous|signature|colou?r|acknowledged|resolved)(?:_|$)|^(?:message|notification|request|trace|delivery|event)_id$|(?:^|_)result_id$/;
/** Fields that hold free text. */
const proseField =
  /(?:^|_)(?:reason|description|desc|message|msg|text|title|subject|summary|details?|info|output|error|cause|body|results?|response|code|status|link|ok|warning|critical|unknown)$|^id$/;

/** An `id` this long is unique to each message. A shorter id may identify the check. */
const serialNumber = /^\d{18,}$/;

/** A message's lines, grouped by their part in the alert's identity. Fields are `name=value`. */
export interface Fields {
  keys: string[];
  names: string[];
  others: string[];
  prose: string[];
  hasState: boolean;
}

export function sortFields(lines: string[], headings: string[]): Fields {
  const sorted: Fields = { keys: [], names: [], others: [], prose: [], hasState: false };
  const titles = new Set(headings);
  const hasEventType = lines.some((line) => line.startsWith('event_type: '));
  for (const line of lines) {
    const pairs = pairsIn(line).flatMap((pair) => Object.entries(toLabels([pair])));
    const isSentence =
      titles.has(line) && pairs.length < 2 && !pairs.some(([name]) => isKnownField(name));
    if (isSentence || pairs.length === 0) sorted.prose.push(line);
    for (const [name, value] of isSentence ? [] : pairs) {
      if (keyField.test(name)) sorted.keys.push(value);
      else if (nameField.test(name)) sorted.names.push(`${name}=${maskVolatile(value)}`);
      else if (isState(name, value)) sorted.hasState = true;
      else if (severityLabels.includes(name) || perMessageField.test(name)) continue;
      else if (name === 'id' && hasEventType && serialNumber.test(value)) continue;
      else if (proseField.test(name)) sorted.prose.push(value);
      else if (!isMeasurement(name, value)) sorted.others.push(maskVolatile(`${name}=${value}`));
    }
  }
  return sorted;
}

/** `Alert: disk is full` is a sentence, and `Check: disk` a field. */
function isKnownField(name: string): boolean {
  return (nameField.test(name) && name !== 'alarm') || stateField.test(name);
}

function isState(name: string, value: string): boolean {
  if (name === 'trigger') return /^[A-Z]+_[A-Z_]+$/.test(value);
  if (name === 'level') return !!stateIn(value);
  const isLatest = /(?:^|_)(?:last|result)_(?:state|status)$/.test(name);
  return (stateField.test(name) || isLatest) && !!(stateIn(value) ?? readSeverity(value));
}

function isMeasurement(name: string, value: string): boolean {
  return volatileField.test(name) && /(?<![a-z]-?)\d|\b(?:ago|now|never|none|n\/a)\b/i.test(value);
}

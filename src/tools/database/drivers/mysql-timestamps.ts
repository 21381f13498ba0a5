import type { Connection, RowDataPacket } from 'mysql2/promise';
import type { Json } from '../../../core/json.js';
import { parseIsoTime, zonedIso } from '../../../core/time.js';
import { is, isName, tokenize, type Token } from '../analysis/tokens.js';
import type { Statement } from './driver.js';

const SEPARATORS = new Set(
  'and or xor where on having when then else select from set values by'.split(' '),
);

/** A lower-case name, with its qualifier and its possible alias. */
interface Reference {
  name: string;
  qualifier?: string;
  alias?: string;
}

interface Column extends RowDataPacket {
  db: string;
  defaultDb: string | null;
  relation: string;
  name: string;
  type: string;
}

/**
 * Converts times that are compared with or assigned to a TIMESTAMP column to the session's zone,
 * because MariaDB silently drops an offset and MySQL drops a `Z`. Other times may be meant as text,
 * and are left alone.
 */
export async function convertTimestamps(
  client: Connection,
  { text, parameters }: Statement,
  zone: string,
): Promise<Json[]> {
  const moved = parameters.map((value) => inZone(value, zone));
  if (!moved.some(Boolean)) return parameters;
  const { all, beside } = referencesIn(text);
  const [columns] = await client.query<Column[]>(
    `SELECT LOWER(table_schema) AS db, LOWER(DATABASE()) AS defaultDb,
       LOWER(table_name) AS relation, LOWER(column_name) AS name, data_type AS type
     FROM information_schema.columns WHERE LOWER(table_name) IN (?)`,
    [[...new Set(all.map(({ name }) => name)), '']],
  );
  const isTimestamp = (reference: Reference): boolean =>
    columnsMeant(reference, all, columns).some(({ type }) => type === 'timestamp');
  return parameters.map((value, at) =>
    moved[at] && beside[at]?.some(isTimestamp) ? moved[at] : value,
  );
}

/** Resolves a column in its qualifier's table, or in every table if the qualifier names none. */
function columnsMeant(reference: Reference, all: Reference[], columns: Column[]): Column[] {
  const sameName = columns.filter(({ name }) => name === reference.name);
  const within = (tables: Reference[]): Column[] =>
    sameName.filter(({ db, defaultDb, relation }) =>
      tables.some(({ name, qualifier }) => name === relation && (qualifier ?? defaultDb) === db),
    );
  const { qualifier } = reference;
  const choices = qualifier
    ? [all.filter(({ alias }) => alias === qualifier), all.filter(({ name }) => name === qualifier)]
    : [];
  return [...choices, all].map(within).find(({ length }) => length > 0) ?? [];
}

/** Converts a time with an offset to local time in the zone. Undefined for any other value. */
function inZone(value: Json, zone: string): string | undefined {
  if (typeof value !== 'string') return undefined;
  const time = parseIsoTime(value);
  if (!time?.hasOffset) return undefined;
  const [fraction = ''] = /\.\d+/.exec(value) ?? [];
  return zonedIso(time.epochMs, zone).slice(0, 19).replace('T', ' ') + fraction;
}

/** Returns all names in a statement, and for each parameter the names in the same condition. */
function referencesIn(text: string): { all: Reference[]; beside: Reference[][] } {
  const tokens = tokenize(text, 'mysql');
  const all: Reference[] = [];
  const beside: Reference[][] = [];
  let current: Reference[] = [];
  let depth = 0;
  let isInBetween = false;
  for (const [at, token] of tokens.entries()) {
    const name = nameOf(token);
    depth += Number(is(token, '(')) - Number(is(token, ')'));
    if (is(token, '?')) beside.push(current);
    else if (is(token, 'between')) isInBetween = true;
    else if (is(token, 'and') && isInBetween) isInBetween = false;
    else if ((is(token, ',') && depth === 0) || (token.kind === 'word' && SEPARATORS.has(name)))
      current = [];
    else if (name && !is(tokens[at + 1], '.')) {
      const qualifier = is(tokens[at - 1], '.') ? nameOf(tokens[at - 2]) : undefined;
      const alias = nameOf(tokens[at + (is(tokens[at + 1], 'as') ? 2 : 1)]);
      for (const list of [all, current]) list.push({ name, qualifier, alias });
    }
  }
  return { all, beside };
}

function nameOf(token: Token | undefined): string {
  return isName(token) ? token.text.toLowerCase() : '';
}

import type { Json } from './json.js';

export const sqlDialects = ['sqlite', 'postgres', 'mysql'] as const;
export type SqlDialect = (typeof sqlDialects)[number];

/** The author's SQL, split around the values that go into it: `parts` is one longer. */
export interface SqlText {
  parts: string[];
  values: SqlValue[];
}

/** `spread` is a list that ended in `| join`: outside quotes it binds one parameter an item. */
export type SqlValue = { value: Json } | { spread: Json[]; separator: string };

/** What a statement touches, in lower case, with stars and views resolved. */
export interface SqlFacts {
  kind: 'select' | 'insert' | 'update' | 'delete';
  tables: string[];
  columns: string[];
}

const dialects = new Map<string, SqlDialect>([
  ['sqlite', 'sqlite'],
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
]);

/** Undefined when the URL names none, as when all of it is an unset variable. */
export function dialectOf(url: string): SqlDialect | undefined {
  return dialects.get(url.split(':', 1).join().toLowerCase());
}

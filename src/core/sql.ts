import type { Json } from './json.js';

export const sqlDialects = ['sqlite', 'postgres', 'mysql'] as const;
export type SqlDialect = (typeof sqlDialects)[number];

/** The author's SQL, split around its values. `parts` has one more item than `values`. */
export interface SqlText {
  parts: string[];
  values: SqlValue[];
}

/** `spread` is a list that ended in `| join`. Outside quotes it binds one parameter per item. */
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

/** Undefined if the URL has no known scheme, as when it comes from an unset variable. */
export function dialectOf(url: string): SqlDialect | undefined {
  return dialects.get(url.split(':', 1).join().toLowerCase());
}

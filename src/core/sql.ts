import type { Json } from './json.js';

export type SqlDialect = 'sqlite' | 'postgres' | 'mysql';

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

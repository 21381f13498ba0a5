import type { SqlDialect } from './sql.js';

/** Code or SQL as a skill's author wrote it, with its `{{ }}`. */
export type Snippet = { text: string } & (
  | { kind: 'code'; language: 'python' | 'javascript' }
  | { kind: 'script'; name: string }
  // `dialects` has several entries if the database is unknown. The SQL must parse in one of them.
  | { kind: 'query' | 'condition'; dialects: SqlDialect[] }
);

export interface SyntaxFault {
  /** The cause, then the fix. */
  message: string;
  /** An offset into the snippet's text. */
  offset: number;
}

/** Parses a snippet without running it. Rejects if the check itself fails. */
export type SyntaxCheck = (snippet: Snippet) => Promise<SyntaxFault | undefined>;

import type { SqlDialect } from './sql.js';

/** Code or SQL as a skill's author wrote it, with its `{{ }}`. */
export type Snippet = { text: string } & (
  | { kind: 'code'; language: 'python' | 'javascript' }
  | { kind: 'script'; name: string }
  // SQL needs to be right in only one of `dialects`: there are several if its database is unknown.
  | { kind: 'query' | 'condition'; dialects: SqlDialect[] }
);

export interface SyntaxFault {
  /** The cause, then the fix. */
  message: string;
  /** Into the snippet's text. */
  offset: number;
}

/** Parses a snippet without running it. Rejects when it cannot tell. */
export type SyntaxCheck = (snippet: Snippet) => Promise<SyntaxFault | undefined>;

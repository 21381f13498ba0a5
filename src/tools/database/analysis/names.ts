import type { SqlDialect } from '../../../core/sql.js';

const POSTGRES_NAME_BYTES = 63;

/** A name as facts and policies spell it. Two that a database takes as one fold alike. */
export function fold(name: string, dialect: SqlDialect): string {
  const kept = dialect === 'postgres' ? truncate(name) : name;
  // The dotted capital is a plain i to MySQL, and two characters to JavaScript.
  return kept.replaceAll('İ', 'i').toLowerCase();
}

function truncate(name: string): string {
  return name.slice(
    0,
    new TextEncoder().encodeInto(name, new Uint8Array(POSTGRES_NAME_BYTES)).read,
  );
}

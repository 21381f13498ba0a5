import type { SqlDialect } from '../../../core/sql.js';

const POSTGRES_NAME_BYTES = 63;

/** Normalises a name for policies. Names that the database treats as equal fold alike. */
export function fold(name: string, dialect: SqlDialect): string {
  const kept = dialect === 'postgres' ? truncate(name) : name;
  // MySQL lower-cases İ to a plain i, while JavaScript makes two characters.
  return kept.replaceAll('İ', 'i').toLowerCase();
}

function truncate(name: string): string {
  return name.slice(
    0,
    new TextEncoder().encodeInto(name, new Uint8Array(POSTGRES_NAME_BYTES)).read,
  );
}

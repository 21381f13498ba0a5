import pg from 'pg';

export const SCHEMA = 'skillrail';

const CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 5000;
/** A server that vanished sends nothing, and the workers would wait for it for good. */
const QUERY_TIMEOUT_MS = 15_000;

/** A prepared statement keeps its plan, so it must not choose to scan a table that is still small. */
const SESSION = `set search_path = ${SCHEMA}; set enable_seqscan = off; set jit = off`;

/** PostgreSQL's text cannot hold NUL. These pairs stand in, and keep the order of sorting. */
export function escapeText(text: string): string {
  return text.replaceAll('\u0001', '\u0001\u0002').replaceAll('\0', '\u0001\u0001');
}

function unescapeText(text: string): string {
  return text.replaceAll('\u0001\u0001', '\0').replaceAll('\u0001\u0002', '\u0001');
}

/** Connections whose rows read as SQLite's do. */
export function openPool(url: string): pg.Pool {
  const types = new pg.TypeOverrides();
  const { INT8, NUMERIC, TEXT } = pg.types.builtins;
  types.setTypeParser(INT8, Number);
  types.setTypeParser(NUMERIC, Number);
  types.setTypeParser(TEXT, unescapeText);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'skillrail',
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    keepAlive: true,
    types,
    pipeline: true,
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, though its types do not say so
    onConnect: (client) => client.query(SESSION),
  });
  // A lost connection fails its next query. Without a listener, its event would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return pool;
}

import { once } from 'node:events';
import pg from 'pg';
import type { Json } from '../../../core/json.js';
import { parseJson } from '../../../core/json-text.js';
import { unknownZone } from '../errors.js';
import { typedQuery } from './postgres-parameters.js';
import { toExact, toFloat } from './result.js';
import { CONNECT_TIMEOUT_MS, type Connection, type Server } from './server.js';
import { tzName } from './zone.js';

type Parse = (text: string) => Json;

const asText: Parse = (text) => text;
const asBoolean: Parse = (text) => text === 't';
const asBase64: Parse = (text) => Buffer.from(text.slice('\\x'.length), 'hex').toString('base64');

/** Each type's OID, its array's OID and its parser. Other types are returned as text. */
const types: Record<string, [number, number, Parse]> = {
  bool: [16, 1000, asBoolean],
  bytea: [17, 1001, asBase64],
  name: [19, 1003, asText],
  int8: [20, 1016, toExact],
  int2: [21, 1005, toExact],
  int4: [23, 1007, toExact],
  text: [25, 1009, asText],
  oid: [26, 1028, toExact],
  json: [114, 199, parseJson],
  float4: [700, 1021, toFloat],
  float8: [701, 1022, toFloat],
  bpchar: [1042, 1014, asText],
  varchar: [1043, 1015, asText],
  date: [1082, 1182, asText],
  time: [1083, 1183, asText],
  timestamp: [1114, 1115, asText],
  timestamptz: [1184, 1185, asText],
  numeric: [1700, 1231, toExact],
  uuid: [2950, 2951, asText],
  jsonb: [3802, 3807, parseJson],
};

const TEXT_ARRAY: number = 1009;
const splitArray = pg.types.getTypeParser(TEXT_ARRAY) as Parse;

function eachItem(value: Json, parse: Parse): Json {
  if (Array.isArray(value)) return value.map((item) => eachItem(item, parse));
  return typeof value === 'string' ? parse(value) : value;
}

const parsers = new Map(
  Object.values(types).flatMap(([id, arrayId, parse]): [number, Parse][] => [
    [id, parse],
    [arrayId, (text) => eachItem(splitArray(text), parse)],
  ]),
);

// The SQL analysis assumes standard string escaping, so the server must use it too.
const SETTINGS = `SET LOCAL standard_conforming_strings = on; SET LOCAL bytea_output = hex`;
const INVALID_SETTING = '22023';
const CONNECTION_FAILURE = /^(08|57P)/;

export const postgres: Server = {
  dialect: 'postgres',
  isSqlError: (error) =>
    error instanceof pg.DatabaseError && !CONNECTION_FAILURE.test(error.code ?? ''),

  async connect(url, zone): Promise<Connection> {
    const client = new pg.Client({
      connectionString: url,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      fallback_application_name: 'skillrail',
      types: { getTypeParser: (id: number) => parsers.get(id) ?? asText },
    });
    // The running statement rejects with the same error, so this event can be ignored.
    client.on('error', () => {});
    await client.connect();
    const socket = client.connection.stream;

    return {
      socket,
      async begin(access) {
        // SET LOCAL keeps these settings from leaking to a pooler's next client.
        const inZone = `SET LOCAL TIME ZONE ${pg.escapeLiteral(tzName(zone))}`;
        await client.query(`BEGIN ${access}; ${SETTINGS}; ${inZone}`).catch((error: unknown) => {
          const isUnknown = error instanceof pg.DatabaseError && error.code === INVALID_SETTING;
          throw isUnknown ? unknownZone('PostgreSQL', zone) : error;
        });
        // After its first query, a transaction can no longer be made writable.
        const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
        return `SELECT pg_terminate_backend(${rows[0]?.pid})`;
      },
      async stream(statement, sink) {
        const query = await typedQuery(client, statement);
        client.connection.once('rowDescription', ({ fields }: { fields: pg.FieldDef[] }) =>
          sink.columns(fields.map(({ name }) => name)),
        );
        await once(
          client.query(query).on('row', (row: Json[]) => sink.row(row)),
          'end',
        );
      },
      async execute(statement) {
        const query = await typedQuery(client, statement);
        const [result] = (await once(client.query(query), 'end')) as [pg.QueryResult];
        return result.rowCount ?? 0;
      },
      async command(text) {
        await client.query(text);
      },
      close() {
        void client.end();
        socket.end(() => socket.destroy());
      },
    };
  },
};

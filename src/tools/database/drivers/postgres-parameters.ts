import pg from 'pg';
import { SkillrailError } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import type { Statement } from './driver.js';
import { INFERRED, typeChoices, type ParameterGroup, type TypeChoices } from './postgres-types.js';
import { toScalar } from './result.js';

const NO_TYPE = '42P18';
/** SQLSTATEs for an unknown or ambiguous function, a type mismatch, no cast and invalid text. */
const TYPE_ERRORS = [NO_TYPE, '42883', '42725', '42804', '42846', '22P02'];
const ORDERS_TEXT_BY_NUMBER =
  /(text|character( varying)?) [<>]=? (integer|bigint|numeric)$|(integer|bigint|numeric) [<>]=? (text|character)/;
/** How many parameter groups on each side of an error are tried as its cause. */
const MAX_CANDIDATES = 4;
/** The driver reads the parameter count as a signed 16-bit integer. */
const MAX_DESCRIBED_PARAMETERS = 32_767;

/** The type of every parameter, or the server's error for the proposed types. */
type Description = number[] | pg.DatabaseError;

/**
 * Types each parameter as its literal would be typed. If the server rejects that, as for a number
 * compared with a text column, the parameter falls back to its second choice.
 */
export async function typedQuery(client: pg.Client, statement: Statement): Promise<pg.Query> {
  const { text, parameters, isStored } = statement;
  let types: number[] = [];
  if (parameters.some((value, at) => !isStored?.[at] || Array.isArray(value))) {
    await client.query('SAVEPOINT typing');
    types = await chooseTypes(typeChoices(statement), (tried) => describe(client, text, tried));
    await client.query('RELEASE typing');
  }
  const listTypes = new Set(types.filter((_, at) => Array.isArray(parameters[at])));
  const arrays = await arraysAmong(client, [...listTypes]);
  const values = parameters.map((value, at) =>
    Array.isArray(value) && arrays.includes(types[at] ?? INFERRED)
      ? arrayText(value)
      : toScalar(value),
  );
  // The extended protocol takes only one statement.
  const config = { text, values, rowMode: 'array', queryMode: 'extended' };
  // `types` is assigned afterwards, because in the config it would also replace the result parsers.
  return Object.assign(new pg.Query<Json[]>(config), { types });
}

async function chooseTypes(
  { choices, groups }: TypeChoices,
  ask: (types: number[]) => Promise<Description>,
): Promise<number[]> {
  const describeWith = (changed: ParameterGroup[]): Promise<Description> => {
    const second = new Set(changed.flatMap(({ indexes }) => indexes));
    return ask(choices.map((choice, at) => choice[second.has(at) ? 1 : 0]));
  };

  // For each error, switch the nearest group whose second choice resolves it.
  let changed: ParameterGroup[] = [];
  let found = await describeWith(changed);
  search: while (!Array.isArray(found)) {
    const error = found;
    const unchanged = groups.filter((group) => !changed.includes(group));
    for (const group of candidates(error, unchanged)) {
      found = await describeWith([...changed, group]);
      if (!Array.isArray(found) && isSame(found, error)) continue;
      changed.push(group);
      continue search;
    }
    // No single group causes the error, as when the branches of a CASE meet a text column.
    const typed = unchanged.filter(({ indexes: [at = 0] }) => choices[at]?.[0] !== INFERRED);
    changed = [...changed, ...typed];
    found = await describeWith(changed);
    if (!Array.isArray(found)) throw error;
    for (const group of typed) {
      const fewer = changed.filter((other) => other !== group);
      const without = await describeWith(fewer);
      if (Array.isArray(without)) [changed, found] = [fewer, without];
    }
  }
  return found;
}

function candidates(
  { code, message, position }: pg.DatabaseError,
  groups: ParameterGroup[],
): ParameterGroup[] {
  if (code === NO_TYPE) {
    const index = Number(/\$(\d+)/.exec(message)?.[1]) - 1;
    return groups.filter(({ indexes }) => indexes.includes(index));
  }
  if (!position) return groups;
  // Try groups after the error first: the server has not parsed them, so a wrong guess is detected.
  const after = groups.filter(({ start }) => start >= Number(position) - 1);
  const before = groups.slice(0, groups.length - after.length).reverse();
  return [...after.slice(0, MAX_CANDIDATES), ...before.slice(0, MAX_CANDIDATES)];
}

function isSame(one: pg.DatabaseError, other: pg.DatabaseError): boolean {
  return one.message === other.message && one.position === other.position;
}

/** Asks the server to parse the statement without running it. */
async function describe(client: pg.Client, text: string, types: number[]): Promise<Description> {
  const { connection } = client;
  let found = types;
  const record = ({ dataTypeIDs }: { dataTypeIDs: number[] }): void => void (found = dataTypeIDs);
  connection.on('parameterDescription', record);
  try {
    await new Promise((resolve, reject) => {
      const query = new pg.Query(text).on('end', resolve).on('error', reject);
      query.submit = (): void => {
        connection.parse({ name: '', text, types: types.map(String) }, true);
        if (types.length <= MAX_DESCRIBED_PARAMETERS) connection.describe({ type: 'S' }, true);
        connection.sync();
      };
      client.query(query);
    });
    return found;
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || !TYPE_ERRORS.includes(error.code ?? ''))
      throw error;
    if (ORDERS_TEXT_BY_NUMBER.test(error.message)) throw orderedAsText(error);
    await client.query('ROLLBACK TO typing');
    return error;
  } finally {
    connection.off('parameterDescription', record);
  }
}

function orderedAsText({ message }: pg.DatabaseError): SkillrailError {
  return new SkillrailError('failed', `The database refused the statement: ${message}.`, {
    fix: "Cast the text to a number, as in (doc->>'n')::numeric. To compare as text, where 10 is less than 9, quote the value: '{{n}}'.",
  });
}

async function arraysAmong(client: pg.Client, types: number[]): Promise<number[]> {
  if (types.length === 0) return [];
  const { rows } = await client.query<{ oid: number }>(
    `SELECT oid FROM pg_catalog.pg_type WHERE typcategory = 'A' AND oid = ANY($1)`,
    [types],
  );
  return rows.map(({ oid }) => oid);
}

function arrayText(items: Json[]): string {
  const element = (item: Json): string => {
    if (Array.isArray(item)) return arrayText(item);
    return item === null ? 'NULL' : `"${String(toScalar(item)).replace(/["\\]/g, '\\$&')}"`;
  };
  return `{${items.map(element).join(',')}}`;
}

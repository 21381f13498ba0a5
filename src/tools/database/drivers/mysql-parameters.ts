import driver, { type TypedParameterValue } from 'mysql2';
import type { Connection } from 'mysql2/promise';
import type { Json } from '../../../core/json.js';
import { isNumber } from '../../../core/numbers.js';
import type { Statement } from './driver.js';
import { convertTimestamps } from './mysql-timestamps.js';
import { toScalar } from './result.js';

const { BIGINT, NEWDECIMAL } = driver.TypedParameter;
/** The numbers that fit in a DECIMAL. */
const DECIMAL = /^-?(\d{1,65}|\d{1,35}\.\d{1,30})$/;

type Parameter = ReturnType<typeof toScalar> | TypedParameterValue;

export async function typedParameters(
  client: Connection,
  statement: Statement,
  zone: string,
): Promise<Parameter[]> {
  return (await convertTimestamps(client, statement, zone)).map(toTyped);
}

/** The driver sends every number as a DOUBLE, in which 0.1 is inexact and a long id is 1.2e15. */
function toTyped(value: Json): Parameter {
  if (!isNumber(value)) return toScalar(value);
  if (typeof value === 'number' && Number.isSafeInteger(value)) return BIGINT(value);
  return DECIMAL.test(String(value)) ? NEWDECIMAL(String(value)) : toScalar(value);
}

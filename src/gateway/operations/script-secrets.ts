import { isDeepStrictEqual } from 'node:util';
import { SkillrailError } from '../../core/errors.js';
import { mapItems, type Json } from '../../core/json.js';
import { parseJson } from '../../core/json-text.js';
import { withItsLines } from '../../core/secrets/environment.js';
import { REDACTED, Secrets } from '../../core/secrets/index.js';

/** Runs a script, and redacts its environment's secrets from its result or error. */
export async function withoutSecrets(values: string[], run: () => Promise<Json>): Promise<Json> {
  if (values.length === 0) return run();
  const secrets = new Secrets(values.flatMap(withItsLines));
  try {
    return secrets.redact(withoutWhole(await run(), [...values, ...values.flatMap(asJson)]));
  } catch (error) {
    if (!(error instanceof SkillrailError)) throw error;
    const { code, message, fix, uncertain } = error;
    const redacted = secrets.redactText(message);
    throw redacted === message ? error : new SkillrailError(code, redacted, { fix, uncertain });
  }
}

/** Redacts whole values that a text search misses: short secrets, numbers and objects. */
function withoutWhole(value: Json, secrets: Json[]): Json {
  if (secrets.some((secret) => isDeepStrictEqual(secret, value))) return REDACTED;
  return mapItems(value, (item) => withoutWhole(item, secrets));
}

function asJson(text: string): Json[] {
  try {
    return [parseJson(text)];
  } catch {
    return [];
  }
}

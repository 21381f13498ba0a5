import type { IncomingMessage } from 'node:http';
import type { JwtConfig } from '../catalog/index.js';
import { SkillrailError } from '../core/errors.js';
import { sha256 } from '../core/hash.js';
import { isContainer, isObject, type Json } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import type { Actor } from '../core/people.js';
import type { Clock, Ids, Log } from '../core/ports.js';
import type { HeldStarts } from '../service/held-starts.js';
import { toDocument } from '../service/run-document.js';
import type { RunRequest, Runs } from '../service/service.js';
import { readJson } from './body.js';
import { jwtAuthenticator } from './credentials.js';
import { endpoint } from './endpoint.js';
import { pathOf, type Route } from './server.js';

const RUNS = '/api/runs';

interface ApiParts {
  runs: Runs;
  held: HeldStarts;
  limits: Limits;
  clock: Clock;
  ids: Ids;
  log: Log;
}

/** Starts and reads runs. There is no route to decide: a token does not prove that a person looked. */
export function apiRoutes(
  jwt: JwtConfig,
  { runs, held, limits, clock, ids, log }: ApiParts,
): Route[] {
  const authenticate = jwtAuthenticator(jwt, clock);

  const start = endpoint('POST', log, async (request) => {
    const actor = await authenticate(request);
    const wanted = readStartRequest(await readJson(request, limits));
    const dedupeKey = `api:${idempotencyKey(request, actor) ?? ids.next()}`;
    const id = await held.start({ ...wanted, actor, dedupeKey });
    const body =
      (await held.find(id, actor)) ?? toDocument(await runs.view(id), await runs.outputs(id));
    return { status: 202, body, headers: { location: `${RUNS}/${id}` } };
  });

  const read = endpoint('GET', log, async (request) => {
    const actor = await authenticate(request);
    const id = pathOf(request).slice(RUNS.length + 1);
    const body =
      (await held.find(id, actor)) ?? (await runs.read(id, actor).catch(hideWhetherItExists));
    return { status: 200, body };
  });

  return [
    [RUNS, start],
    [`${RUNS}/*`, read],
  ];
}

function readStartRequest(body: Json): Pick<RunRequest, 'skill' | 'inputs'> {
  if (!isObject(body)) throw badBody('The body is not an object.');
  const { skill, inputs = {}, ...rest } = body;
  const [unknown] = Object.keys(rest);
  if (unknown !== undefined) throw badBody(`"${unknown}" is not expected.`);
  if (typeof skill !== 'string') throw badBody('"skill" must be the name of a skill.');
  if (!isObject(inputs)) throw badBody('"inputs" must be an object.');
  const nested = Object.entries(inputs).find(([, value]) => [value].flat().some(isContainer));
  if (nested) throw badBody(`The input "${nested[0]}" must be one value, or a list of values.`);
  return { skill, inputs };
}

function badBody(cause: string): SkillrailError {
  return new SkillrailError('invalid_input', cause, {
    fix: 'Send {"skill": "<name>", "inputs": {"<name>": <value>}}.',
  });
}

/** Scoped to the token's subject, so that nobody can claim or discover another's key. */
function idempotencyKey({ headers }: IncomingMessage, actor: Actor): string | undefined {
  const key = headers['idempotency-key'];
  return key ? sha256(JSON.stringify([actor.id, key])) : undefined;
}

function hideWhetherItExists(error: unknown): never {
  const isRefusal = error instanceof SkillrailError && ['denied', 'not_found'].includes(error.code);
  if (!isRefusal) throw error;
  throw new SkillrailError('not_found', 'There is no such run, or it is not yours to read.', {
    fix: 'Check the id, and use a token of its requester or of an admin.',
  });
}

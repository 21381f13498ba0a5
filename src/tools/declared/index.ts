import { Type, type TObject } from 'typebox';
import type { HttpToolConfig } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { Tool } from '../../core/tool.js';
import { HttpClient } from '../http/client.js';
import { HttpError, type CallLimits, type ConnectorPorts, type Reply } from '../http/index.js';
import { needsOf, unconfigured } from '../shared/unconfigured.js';
import { requestFor } from './request.js';

/** Creates an HTTP tool from an entry under `tools` in the config. */
export function declaredTool(
  declared: HttpToolConfig,
  secrets: string[],
  ports: ConnectorPorts,
): Tool {
  const { name, description, effect, missing, example, idempotencyHeader } = declared;
  return {
    name,
    description,
    effect,
    input: declared.input as object as TObject,
    output: Type.Object({
      body: Type.Unsafe({ description: "The service's answer.", ...declared.output }),
      status: Type.Optional(Type.Integer({ description: 'Its HTTP status.' })),
    }),
    main: 'body',
    examples: example ? [{ input: example.input, output: { body: example.body } }] : [],
    needs: needsOf(`tools.${name}`, missing),
    async run(input, context) {
      const http = clientFor(declared, context, secrets, ports);
      const request = requestFor(declared, input as JsonObject, context.idempotencyKey);
      const reply = await http[effect](request).catch((error: unknown) => {
        throw idempotencyHeader ? markConflictUncertain(error) : error;
      });
      return { body: bodyOf(reply, declared), status: reply.status };
    },
    fact: ({ status }) => (typeof status === 'number' ? `answered ${status}` : 'answered'),
    ...(idempotencyHeader && { recover: 'resend' }),
  };
}

export function clientFor(
  { name, endpoint, missing }: HttpToolConfig,
  { signal, limits }: CallLimits,
  secrets: string[],
  { fetch, clock }: ConnectorPorts,
): HttpClient {
  const setting = `tools.${name}`;
  if (!endpoint) throw unconfigured(setting, missing);
  const { url: baseUrl, headers, credentials } = endpoint;
  return new HttpClient(
    { title: name, baseUrl, headers, credentials },
    { fetch, clock, signal, maxBytes: limits.result_bytes, setting, secrets },
  );
}

export function bodyOf(reply: Reply, { response, output }: HttpToolConfig): unknown {
  if (response === 'text') return reply.text;
  return output || reply.text ? reply.json(Type.Unsafe(output ?? {})) : null;
}

/** Marks a 409 as uncertain: it can mean that an earlier request with this key is still running. */
function markConflictUncertain(error: unknown): unknown {
  if (!(error instanceof HttpError) || error.status !== 409) return error;
  return new SkillrailError(error.code, error.message, { fix: error.fix, uncertain: true });
}

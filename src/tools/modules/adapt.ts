import { basename } from 'node:path';
import { Type } from 'typebox';
import { schemaProblems, type ToolModuleConfig } from '../../catalog/index.js';
import { messageOf, SkillrailError, type ErrorCode } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { parseJson, stringifyJson } from '../../core/json-text.js';
import type { Fetch } from '../../core/ports.js';
import type { Tool, ToolContext } from '../../core/tool.js';
import type { ToolContext as PublicContext, ToolDefinition } from '../../core/tool-definition.js';
import { needsOf, unconfigured } from '../shared/unconfigured.js';

/** The codes that a tool may throw. Others report a person's or the gateway's decision. */
const TOOL_CODES: ErrorCode[] = [
  'invalid_input',
  'not_found',
  'not_configured',
  'conflict',
  'unavailable',
  'timeout',
  'denied',
];

/** Converts a module's tool definition to a gateway tool, filling in defaults. */
export function adapt(definition: ToolDefinition, module: ToolModuleConfig, fetch: Fetch): Tool {
  const { name, description, effect = 'write', examples = [], recover } = definition;
  const { settings, missing } = module;
  const setting = `the tool module ${basename(module.file)}`;
  const output = definition.output ?? Type.Object({ result: Type.Unknown() });
  const wrap = (value: unknown): JsonObject =>
    (definition.output ? value : { result: value }) as JsonObject;

  const checked = (value: unknown): JsonObject => {
    const result = wrap(parseJson(stringifyJson(value ?? null)));
    const problems = schemaProblems(output as object as JsonObject, result);
    if (problems.length === 0) return result;
    throw new SkillrailError(
      'failed',
      `${name}'s result does not match its "output": ${problems[0]}`,
      {
        fix: `Correct ${setting}.`,
        uncertain: effect === 'write',
      },
    );
  };

  const attempt = async <T>(
    { runId, idempotencyKey, signal }: ToolContext,
    work: (context: PublicContext) => T,
  ): Promise<Awaited<T>> => {
    if (missing.length > 0) throw unconfigured(setting, missing);
    const timedFetch: Fetch = (target, init) => fetch(target, { signal, ...init });
    try {
      return await work({ runId, idempotencyKey, signal, settings, fetch: timedFetch });
    } catch (error) {
      signal.throwIfAborted();
      throw normaliseError(error);
    }
  };

  return {
    name,
    description,
    effect,
    input: definition.input ?? Type.Object({}),
    output,
    main: definition.main ?? Object.keys(output.properties)[0] ?? '',
    examples: examples.map((example) => ({ input: example.input, output: wrap(example.output) })),
    needs: needsOf(setting, missing),
    run: async (input, call) =>
      checked(await attempt(call, (context) => definition.run(input, context))),
    fact:
      definition.fact &&
      ((result, input) =>
        String(definition.fact?.(definition.output ? result : result.result, input))),
    recover:
      typeof recover === 'function'
        ? async (input, call) => {
            const found = await attempt(call, (context) => recover(input, context));
            // An empty result means that recovery did not find the write.
            if (found === undefined || found === null) return 'unknown';
            return found === 'absent' || found === 'unknown' ? found : checked(found);
          }
        : recover,
  };
}

/** Rebuilds a SkillrailError, because a module may import its own copy of the class. */
function normaliseError(error: unknown): unknown {
  const { name, code, fix, uncertain, retryAfterMs } = (error ?? {}) as Partial<SkillrailError>;
  if (name !== 'SkillrailError') return error;
  const known = TOOL_CODES.find((candidate) => candidate === code) ?? 'failed';
  return new SkillrailError(known, messageOf(error), { fix, uncertain, retryAfterMs });
}

import { isDeepStrictEqual } from 'node:util';
import { argumentSchema } from '../catalog/json-schema/arguments.js';
import type { Agent, AgentTool } from '../catalog/skill.js';
import { SkillrailError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { ToolDefinition } from '../core/model.js';
import type { ToolSpec } from '../core/tool.js';
import { listOf } from '../core/wording.js';
import type { ToolCall } from './call.js';
import type { Dependencies } from './dependencies.js';

interface Granted {
  grant: AgentTool;
  spec: ToolSpec;
}

/** The tools offered to the model, without the arguments that it may not set. */
export function toolDefinitions(dependencies: Dependencies, agent: Agent): ToolDefinition[] {
  return grantedTools(dependencies, agent).map(({ grant, spec }) => {
    const { properties = {}, required = [] } = argumentSchema(spec);
    const isOpen = (name: string): boolean => !grant.withheld.includes(name);
    const open = Object.entries(properties)
      .filter(([name]) => isOpen(name))
      .map(
        ([name, schema]) =>
          [name, { ...schema, enum: grant.choices[name] ?? schema.enum }] as const,
      );
    const lacksDefault = (name: string): boolean => properties[name]?.default === undefined;
    const needed = required.filter(isOpen).filter(lacksDefault);
    const parameters = {
      type: 'object',
      properties: Object.fromEntries(open),
      required: [...new Set([...needed, ...Object.keys(grant.choices)])],
      additionalProperties: false,
    };
    return {
      name: spec.name,
      description: spec.description,
      parameters: JSON.parse(JSON.stringify(parameters)) as JsonObject,
    };
  });
}

/** Enforces the agent's tool scope, since a model can ask for more than it was offered. */
export function assertInAgentScope(dependencies: Dependencies, agent: Agent, call: ToolCall): void {
  const granted = grantedTools(dependencies, agent);
  const { grant } = granted.find(({ spec }) => spec.name === call.tool) ?? {};
  if (!grant) {
    const names = granted.map(({ spec }) => spec.name);
    const isWrite = dependencies.tools.get(call.tool)?.effect === 'write';
    throw new SkillrailError(
      'denied',
      isWrite
        ? `${call.tool} writes, and an agent only reads.`
        : `${call.tool} is not among the tools of the agent "${agent.name}".`,
      { fix: names.length > 0 ? `Use ${listOf(names, 'or')}.` : 'It has no tools.' },
    );
  }

  const chosen = call.chosen ?? {};
  const taken = grant.withheld.find((name) => Object.hasOwn(chosen, name));
  if (taken) {
    throw new SkillrailError('denied', `The agent may not choose "${taken}" for ${call.tool}.`, {
      fix: 'Leave it out.',
    });
  }
  for (const [name, choices] of Object.entries(grant.choices)) {
    if (choices.some((choice) => isDeepStrictEqual(choice, chosen[name]))) continue;
    const permitted = choices.map((choice) => JSON.stringify(choice));
    throw new SkillrailError('denied', `"${name}" must be ${listOf(permitted, 'or')}.`);
  }
}

/** With an interceptor answering for services, an unconfigured connector is still granted. */
function grantedTools({ tools, intercept }: Dependencies, agent: Agent): Granted[] {
  return agent.tools.flatMap((grant) => {
    const spec = tools.get(grant.tool);
    return spec?.effect === 'read' && (!spec.needs || intercept) ? { grant, spec } : [];
  });
}

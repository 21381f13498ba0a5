import type { TSchema } from 'typebox';
import { mapValues } from '../../../core/collections.js';
import type { ToolSpec } from '../../../core/tool.js';
import { ConfigSchema } from '../config.js';
import { PolicyFileSchema } from '../policy.js';
import { SkillSchema } from '../skill.js';
import { asWritten, VARIABLE } from './as-written.js';
import { keysOf, plain, type Schema } from './schema.js';
import { ref, stepDefinitions, type StepSchemas } from './steps.js';

/** The published schemas that a new project's files point to. */
export type SchemaName = 'skill' | 'agent' | 'policy' | 'config';

interface ConnectorSpec {
  name: string;
  title: string;
  settings: TSchema;
}

/** What `schemas/*.json` hold: the loader's own schemas, in the form that an editor needs. */
export function publishedSchemas(
  kinds: readonly StepSchemas[],
  tools: readonly ToolSpec[],
  connectors: readonly ConnectorSpec[],
): Record<string, Schema> {
  const stages = { items: ref('stage') };
  const skill = refine(asWritten(plain(SkillSchema)), { steps: stages, finally: stages });
  const config = refine(asWritten(plain(ConfigSchema), [VARIABLE]), {
    connectors: {
      properties: Object.fromEntries(connectors.map((one) => [one.name, connectorSchema(one)])),
      additionalProperties: false,
    },
  });
  const files = Object.fromEntries(kinds.flatMap((kind) => Object.entries(kind.files ?? {})));
  return {
    skill: titled('A Skillrail skill', { ...skill, definitions: stepDefinitions(kinds, tools) }),
    ...mapValues(files, (file, name) => titled(`A Skillrail ${name}`, asWritten(plain(file)))),
    policy: titled('A file of Skillrail policies', asWritten(plain(PolicyFileSchema))),
    config: titled('skillrail.yml', config),
  };
}

function connectorSchema({ title, settings }: ConnectorSpec): Schema {
  const site = { properties: keysOf(settings), additionalProperties: false };
  const environments = {
    description: 'Settings for each environment, which replace the shared ones.',
    type: 'object',
    additionalProperties: { ...site, type: ['object', 'null'] },
  };
  return {
    ...site,
    description: `The settings for ${title}.`,
    type: 'object',
    properties: { ...site.properties, environments },
  };
}

/** Adds keywords to some of a map's keys. */
function refine(schema: Schema, additions: Record<string, Schema>): Schema {
  const refined = mapValues(additions, (added, key) => ({ ...schema.properties?.[key], ...added }));
  return { ...schema, properties: { ...schema.properties, ...refined } };
}

function titled(title: string, schema: Schema): Schema {
  return { $schema: 'http://json-schema.org/draft-07/schema#', title, ...schema };
}

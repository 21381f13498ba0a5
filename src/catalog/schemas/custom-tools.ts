import { Type } from 'typebox';
import { HTTP_METHODS } from '../custom-tools/config.js';
import { Anything, either, fields, mapOf, oneOf, oneOrMany, orEmpty, Text } from './parts.js';

const Effect = oneOf(['read', 'write']);

export const endpointFields = {
  url: Text,
  auth: fields({ token: Text, username: Text, password: Text, header: Text, api_key: Text }),
  headers: mapOf(Text),
};

export const HttpToolSchema = fields(
  {
    description: Text,
    effect: Effect,
    ...endpointFields,
    method: oneOf(HTTP_METHODS),
    path: Text,
    query: oneOrMany(Text),
    request: oneOf(['json', 'form']),
    response: oneOf(['json', 'text']),
    input: mapOf(Anything),
    output: mapOf(Anything),
    example: fields({ input: mapOf(Anything), body: Anything }, ['input', 'body']),
    idempotency_header: Text,
  },
  ['description', 'url', 'method', 'path'],
);

export const McpServerSchema = fields(
  {
    command: Text,
    args: Type.Array(Text),
    env: mapOf(Text),
    ...endpointFields,
    snapshot: Text,
    tools: either(Type.Array(Text), mapOf(orEmpty(fields({ effect: Effect, as: Text })))),
  },
  ['tools'],
);

export const ToolModuleSchema = either(
  Text,
  fields({ path: Text, settings: mapOf(Anything) }, ['path']),
);

export const customToolFields = {
  tools: orEmpty(mapOf(HttpToolSchema)),
  mcp: orEmpty(mapOf(McpServerSchema)),
  tool_modules: orEmpty(Type.Array(ToolModuleSchema)),
};

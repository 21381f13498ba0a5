import { Type } from 'typebox';
import { HTTP_METHODS } from '../settings/custom-tools.js';
import {
  about,
  Anything,
  either,
  fields,
  mapOf,
  oneOf,
  orEmpty,
  Text,
  text,
  texts,
} from './parts.js';

const Effect = about(oneOf(['read', 'write']), 'Whether it changes anything. Default: write.');

const AuthSchema = fields({
  token: text('A bearer token.'),
  username: text('For basic authentication, with "password".'),
  password: text('For basic authentication, with "username".'),
  header: text('The header that carries "api_key".'),
  api_key: text('Sent in "header".'),
});

export const endpointFields = {
  url: text('The fixed address. No argument can change it.'),
  auth: about(AuthSchema, 'Its credentials, as variables.'),
  headers: about(mapOf(Text), 'Fixed headers that are not secret.'),
};

const ExampleSchema = fields(
  { input: about(mapOf(Anything), 'Arguments.'), body: about(Anything, 'The answer to them.') },
  ['input', 'body'],
);

export const HttpToolSchema = fields(
  {
    description: text('What it does.'),
    effect: Effect,
    ...endpointFields,
    method: about(oneOf(HTTP_METHODS), 'The method of the request.'),
    path: text('Follows "url". Each {name} is a required argument.'),
    query: texts('Arguments for the query string. The rest make the body.'),
    request: about(oneOf(['json', 'form']), 'The format of the body. Default: json.'),
    response: about(oneOf(['json', 'text']), 'The format of the answer. Default: json.'),
    input: about(mapOf(Anything), 'The arguments, as the JSON Schema of an object.'),
    output: about(mapOf(Anything), 'A JSON Schema that the answer must fit.'),
    example: about(ExampleSchema, 'A dry run answers a write with this body.'),
    idempotency_header: text('A header by which the service drops repeats, if it has one.'),
  },
  ['description', 'url', 'method', 'path'],
);

const McpToolSchema = fields({
  effect: Effect,
  as: text('Its name in skills. Default: <server>_<tool>.'),
});

export const McpServerSchema = fields(
  {
    command: text('Starts a server on stdio, with no shell.'),
    args: about(Type.Array(Text), 'The arguments of "command".'),
    env: about(mapOf(Text), 'The environment of "command", besides PATH.'),
    ...endpointFields,
    snapshot: text("The file of its tools' schemas. Default: mcp/<server>.json."),
    tools: about(
      either(Type.Array(Text), mapOf(orEmpty(McpToolSchema))),
      'The only tools of the server that can be called.',
    ),
  },
  ['tools'],
);

const ToolModuleSchema = either(
  Text,
  fields(
    {
      path: text('A JavaScript module.'),
      settings: about(mapOf(Anything), 'Handed to its tools.'),
    },
    ['path'],
  ),
);

export const customToolFields = {
  tools: about(orEmpty(mapOf(HttpToolSchema)), 'Your own tools, of one HTTP request each.'),
  mcp: about(orEmpty(mapOf(McpServerSchema)), 'MCP servers whose tools skills may call.'),
  tool_modules: about(orEmpty(Type.Array(ToolModuleSchema)), 'Your own tools, in JavaScript.'),
};

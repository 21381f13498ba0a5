import type { JsonObject } from '../../core/json.js';
import type { Effect } from '../../core/tool.js';

export const HTTP_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

/** The tools that a project adds to the built-in ones. */
export interface CustomToolsConfig {
  http: HttpToolConfig[];
  mcp: McpServerConfig[];
  modules: ToolModuleConfig[];
}

export interface HttpToolConfig {
  name: string;
  /** Its line in the config, for errors that are found once every tool is known. */
  line: number;
  description: string;
  effect: Effect;
  /** Absent while the environment lacks the variables in `missing`. */
  endpoint?: Endpoint;
  missing: string[];
  method: (typeof HTTP_METHODS)[number];
  /** The path's own text around the arguments that go in it: `parts` is one longer. */
  path: { parts: string[]; names: string[] };
  /** The arguments that go in the query string. The rest make the body. */
  query: string[];
  request: 'json' | 'form';
  response: 'json' | 'text';
  input: JsonObject;
  /** The schema of the answer's body. */
  output?: JsonObject;
  example?: { input: JsonObject; body: JsonObject[string] };
  idempotencyHeader?: string;
}

export interface Endpoint {
  url: string;
  headers: Record<string, string>;
  /** Headers that are secret. */
  credentials: Record<string, string>;
}

export interface Program {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

export interface McpServerConfig {
  name: string;
  /** Absent while the environment lacks the variables in `missing`. */
  transport?: Endpoint | Program;
  missing: string[];
  snapshotFile: string;
  tools: McpToolConfig[];
}

export interface McpToolConfig {
  name: string;
  line: number;
  /** What its server calls it. */
  remoteName: string;
  effect: Effect;
  /** Absent until a snapshot has been taken of it. */
  saved?: SavedTool;
}

/** What a snapshot keeps of a server's tool. */
export interface SavedTool {
  description: string;
  input: JsonObject;
  output?: JsonObject;
}

export interface ToolModuleConfig {
  file: string;
  line: number;
  settings: JsonObject;
  missing: string[];
}

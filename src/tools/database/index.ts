import type { DatabaseConfig } from '../../catalog/config.js';
import type { Tool } from '../../core/tool.js';
import { Parser } from './analysis/index.js';
import { Databases } from './databases.js';
import { queryTool } from './query-tool.js';
import { schemaTool } from './schema-tool.js';
import { writeTools } from './write-tools.js';
import { Writer } from './writer.js';

export interface DatabaseTools {
  tools: Tool[];
  /** Stops any running statements. */
  close(): Promise<void>;
}

export function databaseTools(configs: Record<string, DatabaseConfig>): DatabaseTools {
  const databases = new Databases(configs);
  const parser = new Parser();
  return {
    tools: [
      queryTool(databases, parser),
      schemaTool(databases),
      ...writeTools(new Writer(databases, parser)),
    ],
    async close() {
      parser.close();
      await databases.close();
    },
  };
}

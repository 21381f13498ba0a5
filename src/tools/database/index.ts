import type { DatabaseConfig } from '../../catalog/config.js';
import type { Tool } from '../../core/tool.js';
import { Databases } from './drivers/databases.js';
import { Parser } from './inspection/parser.js';
import { queryTool } from './tools/query.js';
import { schemaTool } from './tools/schema.js';
import { writeTools } from './tools/write.js';
import { Writer } from './tools/writer.js';

interface DatabaseTools {
  tools: Tool[];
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

import type { Tool } from '../../core/tool.js';
import { deleteTool } from './delete.js';
import { Folder } from './folder.js';
import { readTool } from './read.js';
import { writeTool } from './write.js';

export function fileTools(root: string | undefined): Tool[] {
  const folder = new Folder(root);
  return [readTool(folder), writeTool(folder), deleteTool(folder)];
}

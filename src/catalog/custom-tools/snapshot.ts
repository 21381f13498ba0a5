import { existsSync } from 'node:fs';
import { Type } from 'typebox';
import { messageOf } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import { schemaProblems } from '../json-schema/faults.js';
import { Anything, fields, mapOf } from '../schemas/parts.js';
import type { SavedTool } from '../settings/custom-tools.js';
import { readText } from '../source-file.js';

/** A server's allowed tools, by the names that it gives them. */
export type Snapshot = Map<string, SavedTool>;

const SavedToolSchema = fields(
  { description: Type.String(), input: mapOf(Anything), output: mapOf(Anything) },
  ['description', 'input'],
);
const SnapshotSchema = fields({ tools: mapOf(SavedToolSchema) }, ['tools']);

/** The snapshot, or why there is none. */
export function readSnapshot(file: string): Snapshot | string {
  if (!existsSync(file)) return `There is no snapshot at ${file}.`;
  let saved: Json;
  try {
    saved = JSON.parse(readText(file)) as Json;
  } catch (error) {
    return `The snapshot ${file} is damaged: ${messageOf(error)}.`;
  }
  const [problem] = schemaProblems(SnapshotSchema as object as JsonObject, saved);
  if (problem) return `The snapshot ${file} is damaged: ${problem}`;
  return new Map(Object.entries((saved as object as { tools: Record<string, SavedTool> }).tools));
}

export function formatSnapshot(snapshot: Snapshot): string {
  return `${JSON.stringify({ tools: Object.fromEntries(snapshot) }, null, 2)}\n`;
}

import type { SavedTool } from '../../catalog/index.js';
import { isObject, type Json } from '../../core/json.js';

/** The paths at which a tool's schemas differ from its snapshot: `input.properties.id`. */
export function schemaChanges(saved: SavedTool, live: SavedTool): string[] {
  return [
    ...differences('input', saved.input, live.input),
    ...differences('output', saved.output, live.output),
  ];
}

function differences(path: string, before: Json | undefined, after: Json | undefined): string[] {
  if (!isObject(before) || !isObject(after)) {
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [path];
  }
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => differences(`${path}.${key}`, before[key], after[key]));
}

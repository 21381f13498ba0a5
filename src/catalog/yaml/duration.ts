import { parseDurationMs } from '../../core/duration.js';
import type { YamlNode } from './node.js';

/** In milliseconds. Zero makes sense for a pause, but not for a time limit. */
export function readDuration(
  node: YamlNode<unknown> | undefined,
  { allowZero = false } = {},
): number | undefined {
  if (!node) return undefined;
  const ms = parseDurationMs(node.value);
  if (ms === undefined) node.error(`"${node.name}" must be seconds, or a time such as 90s or 2h.`);
  else if (ms === 0 && !allowZero) node.error(`"${node.name}" must be more than zero.`);
  return ms;
}

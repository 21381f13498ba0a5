import { suggest } from '../suggest.js';

/** The names under a value, as far as they are known before a run. */
export type Shape = 'any' | { [name: string]: Shape };

export function shapeWith(names: Iterable<string>): Record<string, Shape> {
  return Object.fromEntries(Array.from(names, (name) => [name, 'any']));
}

/** The user as a policy sees it. `name` is left out, since people choose their own. */
export const policyUser = shapeWith(['id', 'email', 'roles', 'role']);

export const runContext = {
  user: { ...policyUser, name: 'any' },
  now: 'any',
  timezone: 'any',
  run: shapeWith(['id']),
  trigger: shapeWith([
    'message',
    'title',
    'channel',
    'source',
    'labels',
    'environment',
    'fingerprint',
    'severity',
    'heartbeat',
    'continues',
    'expression',
    'alerts',
  ]),
} satisfies Shape;

export function problemIn(shape: Shape, path: string[], depth = 0): string | undefined {
  const name = path[depth];
  if (shape === 'any' || name === undefined) return undefined;
  const inner = Object.hasOwn(shape, name) ? shape[name] : undefined;
  if (inner) return problemIn(inner, path, depth + 1);
  return notDefined(path.slice(0, depth + 1), suggest(name, Object.keys(shape)));
}

export function notDefined(path: string[], hint: string): string {
  return `"${path.join('.')}" is not defined. ${hint}`.trim();
}

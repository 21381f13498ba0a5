import { groupBy } from '../../core/collections.js';
import { isObject, type Json } from '../../core/json.js';
import {
  inspect,
  templatesIn,
  type Expression,
  type Reference,
  type Scope,
  type Template,
} from '../../language/index.js';
import type { Task } from './task.js';

type Path = Reference['path'];

/** The date filters read this without naming it. */
const TIME_ZONE = ['context', 'timezone'];

/**
 * Replaces what the task does not read with null, since copying it to a child blocks the event
 * loop.
 */
export function scopeFor(task: Task, scope: Scope): Scope {
  const references = phrasesOf(task).flatMap((phrase) => inspect(phrase).references);
  return keep(scope, [TIME_ZONE, ...references.map(({ path }) => path)]) as Scope;
}

function phrasesOf(task: Task): (Expression | Template)[] {
  if ('expression' in task) return [task.expression];
  if ('phrases' in task) return task.phrases;
  if ('template' in task) return [task.template];
  return 'tree' in task ? templatesIn(task.tree) : Object.values(task.templates);
}

/** Unread fields keep their names, so that an error can still suggest the right one. */
function keep(value: Json, paths: Path[]): Json {
  if (paths.length === 0) return null;
  if (!isObject(value) || paths.some((path) => path.length === 0)) return value;
  const byName = groupBy(paths, ([name]) => String(name));
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name,
      keep(field, byName.get(name)?.map((path) => path.slice(1)) ?? []),
    ]),
  );
}

import type { Static } from 'typebox';
import { groupNames, readPattern, search } from '../pattern.js';
import type { TriggerSchema } from '../schemas/trigger.js';
import type { AlertTrigger } from '../trigger.js';
import type { YamlNode } from '../yaml/node.js';

export type TriggerNode = YamlNode<Static<typeof TriggerSchema>>;

/** A trigger's `resolve`, and its `key`, which defaults to the named groups of `resolve`. */
export function readIdentity(
  node: TriggerNode,
  pattern: string | undefined,
): Pick<AlertTrigger, 'key' | 'resolve'> {
  const resolve = readResolve(node);
  const groups = resolve ? groupNames(resolve) : [];
  const key = readKey(node) ?? (groups.length > 0 ? groups : undefined);
  const unnamed = (pattern ? groupNames(pattern) : []).find(
    (name) => key?.includes(name) && !groups.includes(name),
  );
  if (resolve && unnamed) {
    node
      .get('resolve')
      ?.warn(
        `The key has "${unnamed}", which this does not name, so a recovery may not find its alert. Add a group (?P<${unnamed}>…).`,
      );
  }
  return { ...(key && { key }), ...(resolve !== undefined && { resolve }) };
}

function readResolve(trigger: TriggerNode): AlertTrigger['resolve'] {
  const node = trigger.get('resolve');
  if (node?.value === false) return false;
  const pattern = node?.value === true ? '' : readPattern(node);
  if (pattern === undefined || !search(pattern, '')) return pattern;
  node?.error(
    'This would take every message for a recovery. Write words that only a recovery has, such as "is back", or false.',
  );
  return undefined;
}

function readKey(trigger: TriggerNode): string[] | undefined {
  const node = trigger.get('key');
  if (!node) return undefined;
  const names = node.items();
  if (names.length === 0)
    node.error('An empty key would make all alerts one. List a label, or remove it.');
  for (const name of names.filter(({ text }) => !/^[\p{L}\d_./-]+$/u.test(text)))
    name.error(
      'A key lists the names of labels or named groups, as in [service, host]. It is no template or pattern.',
    );
  return node.texts();
}

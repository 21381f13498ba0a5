import { listOf } from '../../core/wording.js';
import { likelyMeant } from '../suggest.js';
import type { YamlNode } from '../yaml/node.js';

const KEYWORDS = 'and or not in true false null __proto__ constructor prototype'.split(' ');

/** Reports a name that an expression could not refer to. */
export function checkIdentifier(node: YamlNode<unknown>, kind: string): void {
  const name = node.text;
  if (KEYWORDS.includes(name)) {
    node.error(`"${name}" is a reserved word. Choose another ${kind}.`);
  } else if (name.includes('-')) {
    node.error(
      `The ${kind} "${name}" has a hyphen, which expressions read as minus. Did you mean "${name.replaceAll('-', '_')}"?`,
    );
  } else if (!/^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name)) {
    node.error(`The ${kind} "${name}" must be letters, digits and _, and not start with a digit.`);
  }
}

export function checkUnique(nodes: (YamlNode<unknown> | undefined)[], kind: string): void {
  const seen = new Map<string, YamlNode<unknown>>();
  for (const node of nodes.filter((given) => given !== undefined)) {
    const first = seen.get(node.text);
    if (!first) seen.set(node.text, node);
    else node.error(`Duplicate ${kind} "${node.text}": line ${first.line} has it too. Rename one.`);
  }
}

/** The names in a list whose items are each `name` or `{key: name}`. */
export function namesIn(list: YamlNode<unknown> | undefined, key: string): YamlNode<unknown>[] {
  return (list?.items() ?? []).flatMap((item) => (item.isMap ? (item.at(key) ?? []) : item));
}

export function outputsOf(step: YamlNode<unknown>): YamlNode<unknown>[] {
  return namesIn(step.at('outputs'), 'name');
}

/** A lone output may have any name. Several must each be a field of the result. */
export function checkOutputsAreFields(
  step: YamlNode<unknown>,
  known: string[],
  producer: string,
): void {
  const outputs = outputsOf(step);
  if (outputs.length < 2) return;
  for (const output of outputs.filter(({ text }) => !known.includes(text))) {
    const meant = likelyMeant(output.text, known);
    output.error(
      `${producer} gives no "${output.text}". ${meant ? `Did you mean "${meant}"?` : `Several outputs must each be one of its fields: ${listOf(known, 'or')}.`}`,
    );
  }
}

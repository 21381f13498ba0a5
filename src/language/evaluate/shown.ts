// Rebuilds the rows and columns that templates printed, so that the tracer sees only what the model
// saw.
import { isObject, orderedObject, type Json, type JsonObject } from '../../core/json.js';
import { asList, asText } from '../filters/filter.js';
import { childrenOf, type Expression, type Node } from '../parse/ast.js';
import type { Template } from '../parse/template.js';
import { spend, WORK } from '../runtime/allowance.js';
import { isEqual, own, toText, type Scope } from '../runtime/values.js';
import { expandBlocks, localsOf, type Iteration } from './blocks.js';
import { evaluate } from './evaluate.js';
import { staticPath, type Reference } from './inspect.js';
import { parseJsonStart } from './json-start.js';

/** A variable, or a computed value, with only the parts of it that were printed. */
export interface Shown {
  name: string;
  /** An expression that reads the value from the scope. */
  read: Expression;
  value: Json;
}

/** The kept text of each truncated value, by its position among all printed values. */
export type Cuts = Record<number, string>;

interface Position {
  path: Reference['path'];
  read: Expression;
}

/** Filters that only format a value. */
const FORMATS = new Set(
  'currency date default escape json lower number percent round string table thousands trim truncate upper'.split(
    ' ',
  ),
);

export function valuesShown(phrases: (Expression | Template)[], scope: Scope, cuts: Cuts): Shown[] {
  const whole = new PrintedTree();
  const reads = new Map<string, Expression>();
  let position = 0;
  const add = (expression: Expression, inner: Scope, iterations: Iteration[]): number => {
    spend(WORK.iteration);
    const cut = cuts[position++];
    const target = positionOf(expression, iterations);
    if (!target) return 0;
    const value = valueOf(expression, inner, cut);
    let { path } = target;
    const earlier = whole.at(path).value;
    // A second form of the same value, such as a date's month and then its year, gets its own
    // field.
    if (earlier !== undefined && !isEqual(earlier, value))
      path = [...path.slice(0, typeof path.at(-1) === 'number' ? 0 : -1), expression.source];
    whole.at(path).value = value;
    reads.set(String(path[0]), target.read);
    return 0;
  };
  for (const phrase of phrases) {
    if ('root' in phrase) add(phrase, scope, []);
    else
      expandBlocks(phrase, scope, (tag, inner, iterations) =>
        add(tag.expression, inner, iterations),
      );
  }
  return [...reads].map(([name, read]) => ({ name, read, value: whole.at([name]).toJson() }));
}

/**
 * Where a printed value goes in the rebuilt data. Undefined for a list's index, which is not data.
 */
function positionOf(expression: Expression, iterations: Iteration[]): Position | undefined {
  let node = expression.root;
  while (node.kind === 'filter' && FORMATS.has(node.name)) node = node.input;
  const names = namesIn(node);
  const depth = iterations.findLastIndex(({ block }) =>
    localsOf(block).some((local) => names.includes(local)),
  );
  const [iteration, path] = [iterations[depth], staticPath(node)?.path];
  if (!iteration) {
    const named = path?.[0] === 'steps' ? 3 : 1;
    return {
      path: path ? [path.slice(0, named).join('.'), ...path.slice(named)] : [expression.source],
      read: expression,
    };
  }

  const { block, index, key } = iteration;
  const list = positionOf(block.expression, iterations.slice(0, depth));
  const isItem = (name: string): boolean => name === 'this' || name === block.parameters[0];
  const isOfItem = names.some(isItem);
  if (!list || (!isOfItem && key === undefined)) return undefined;
  const column = !path ? [expression.source] : isOfItem ? path.slice(1) : ['key'];
  return { path: [...list.path, index, ...column], read: list.read };
}

function namesIn(node: Node): string[] {
  return node.kind === 'name' ? [node.name] : childrenOf(node).flatMap(namesIn);
}

/** The printed part of a value, as it was before a filter turned its rows into text. */
function valueOf(expression: Expression, scope: Scope, cut: string | undefined): Json {
  const { root } = expression;
  const at = (node: Node): Json => evaluate({ ...expression, root: node }, scope);
  if (root.kind === 'filter' && root.name === 'truncate') {
    const text = cut ?? toText(at(root));
    const kept = cut ?? (text.endsWith('…') ? text.replace(/[\d.,]{0,40}…$/, '') : undefined);
    return valueOf({ ...expression, root: root.input }, scope, kept);
  }
  if (root.kind === 'filter' && root.name === 'table') {
    // Drops the table's two header lines, and the last line, which was cut.
    const length = cut === undefined ? undefined : Math.max(0, cut.split('\n').length - 3);
    const rows = asList(at(root.input)).slice(0, length) as JsonObject[];
    const columns = root.args[0] && asList(at(root.args[0])).map(asText);
    if (!columns) return rows;
    spend(rows.length * columns.length * WORK.scanning);
    return rows.map((row) => orderedObject(columns.map((name) => [name, own(row, name) ?? null])));
  }
  if (cut !== undefined) return parseJsonStart(cut) ?? cut;
  return at(root.kind === 'filter' && ['json', 'string'].includes(root.name) ? root.input : root);
}

/** A tree of printed values. A node may have been printed whole, by some of its fields, or both. */
class PrintedTree {
  value: Json | undefined;
  readonly #fields = new Map<string | number, PrintedTree>();

  at([key, ...rest]: Reference['path']): PrintedTree {
    if (key === undefined) return this;
    const field = this.#fields.get(key) ?? new PrintedTree();
    this.#fields.set(key, field);
    return field.at(rest);
  }

  /** `inherited` is this node's value as shown by a parent that was printed whole. */
  toJson(inherited?: Json): Json {
    const value = inherited ?? this.value;
    const fields = [...this.#fields];
    if (fields.length === 0) return value ?? null;
    if (Array.isArray(value) || fields.every(([key]) => typeof key === 'number')) {
      if (value !== undefined && !Array.isArray(value)) return value;
      const items = new Map(value?.entries());
      spend(items.size * WORK.scanning);
      for (const [key, field] of fields) {
        const index = Number(key) < 0 ? Number(key) + (value?.length ?? 0) : Number(key);
        items.set(index, field.toJson(items.get(index)));
      }
      return [...items.values()];
    }
    const object = isObject(value) ? value : value === undefined ? {} : { value };
    const added = fields.map(([key, field]): [string, Json] => [
      String(key),
      field.toJson(own(object, String(key))),
    ]);
    return orderedObject([...Object.entries(object), ...added]);
  }
}

import { childrenOf, type Expression, type Node } from '../parse/ast.js';
import { staticPath } from './inspect.js';

/**
 * The numbers that an expression compares a name with, as `context.calls > 60` gives 60. Between
 * two of them, the name's value makes no difference. Undefined if the name is read in any other way.
 */
export function thresholdsOf({ root }: Expression, name: string[]): number[] | undefined {
  const thresholds: number[] = [];
  /** Also true of `context` alone, which holds the name. */
  const readsName = (node: Node): boolean =>
    !!staticPath(node)?.path.every((part, index) => part === (name[index] ?? part));

  function isUnderstood(node: Node): boolean {
    if (staticPath(node)) return !readsName(node);
    const children = childrenOf(node);
    if (node.kind === 'comparison' && children.length === 2) {
      const literal = children.find((side) => side.kind === 'literal')?.value;
      const isName = (side: Node): boolean =>
        readsName(side) && staticPath(side)?.path.length === name.length;
      if (typeof literal === 'number' && children.some(isName)) return !!thresholds.push(literal);
    }
    return children.every(isUnderstood);
  }
  return isUnderstood(root) ? thresholds : undefined;
}

import type { Json } from '../../core/json.js';
import type { Arithmetic } from '../runtime/arithmetic.js';
import type { Comparison } from '../runtime/operators.js';

export interface Expression {
  source: string;
  root: Node;
}

/** `offset` is into the parsed text, which for a `{{ }}` is the whole template. */
export type Node = { offset: number } & (
  | { kind: 'literal'; value: Json }
  | { kind: 'list'; items: Node[] }
  | { kind: 'name'; name: string }
  | { kind: 'member'; holder: Node; key: Node }
  | { kind: 'not' | 'negate'; operand: Node }
  | { kind: 'and' | 'or'; left: Node; right: Node }
  | { kind: 'arithmetic'; operator: Arithmetic; left: Node; right: Node }
  | { kind: 'comparison'; first: Node; links: { operator: Comparison; operand: Node }[] }
  | { kind: 'choice'; condition: Node; chosen: Node; otherwise: Node }
  | { kind: 'filter'; name: string; input: Node; args: Node[] }
);

export type NodeOf<Kind extends Node['kind']> = Node & { kind: Kind };

export function childrenOf(node: Node): Node[] {
  switch (node.kind) {
    case 'literal':
    case 'name':
      return [];
    case 'list':
      return node.items;
    case 'member':
      return [node.holder, node.key];
    case 'not':
    case 'negate':
      return [node.operand];
    case 'and':
    case 'or':
    case 'arithmetic':
      return [node.left, node.right];
    case 'comparison':
      return [node.first, ...node.links.map((link) => link.operand)];
    case 'choice':
      return [node.chosen, node.condition, node.otherwise];
    case 'filter':
      return [node.input, ...node.args];
  }
}

import { resolveFilter } from '../filters/index.js';
import { childrenOf, type Expression, type Node } from '../parse/ast.js';
import type { Template } from '../parse/template.js';
import { LanguageError } from '../runtime/errors.js';
import { localsOf } from './blocks.js';

/** A name that the scope must supply, with the static part of its path. */
export interface Reference {
  path: (string | number)[];
  offset: number;
  /** Guarded by `| default`. */
  optional: boolean;
  /** The path is the whole content of a `{{ }}`. */
  printedWhole: boolean;
}

export interface Findings {
  references: Reference[];
  problems: LanguageError[];
}

/**
 * Finds the names that an expression or template reads, and the errors that need no data to see.
 */
export function inspect(subject: Expression | Template): Findings {
  const findings: Findings = { references: [], problems: [] };
  /** For each open block, the names that it defines. */
  const locals: string[][] = [];

  function visit(node: Node, optional = false, printedWhole = false): void {
    const found = staticPath(node);
    if (found) {
      const { name, path, offset } = found;
      if (locals.some((names) => names.includes(name))) return;
      if (name === 'this' || name.startsWith('@')) findings.problems.push(strayLocal(name, offset));
      else findings.references.push({ path, offset, optional, printedWhole });
      return;
    }
    const isChain = node.kind === 'member' || node.kind === 'filter';
    const guards = isChain && (optional || (node.kind === 'filter' && node.name === 'default'));
    childrenOf(node).forEach((child, index) => visit(child, guards && index === 0));
    const filter = node.kind === 'filter' && resolveFilter(node);
    if (filter instanceof LanguageError) findings.problems.push(filter);
  }

  if ('root' in subject) {
    visit(subject.root);
    return findings;
  }
  for (const piece of subject.pieces) {
    if (piece.kind === 'value') visit(piece.expression.root, false, true);
    if (piece.kind === 'else' || piece.kind === 'close') locals.pop();
    if (piece.kind === 'else' || piece.kind === 'open') {
      if (piece.block) visit(piece.block.expression.root);
      locals.push(piece.block ? localsOf(piece.block) : []);
    }
  }
  return findings;
}

export function staticPath(
  node: Node,
): ({ name: string } & Pick<Reference, 'path' | 'offset'>) | undefined {
  if (node.kind === 'name') return { name: node.name, path: [node.name], offset: node.offset };
  if (node.kind !== 'member' || node.key.kind !== 'literal') return undefined;
  const key = node.key.value;
  if (typeof key !== 'string' && typeof key !== 'number') return undefined;
  const holder = staticPath(node.holder);
  return holder && { ...holder, path: [...holder.path, key] };
}

function strayLocal(name: string, offset: number): LanguageError {
  const fix = 'Only the body of an #each has this, @index, @key, @first and @last.';
  return new LanguageError(`"${name}" is not defined here.`, offset, fix);
}

import type { Json } from '../../core/json.js';
import { numericValue } from '../../core/numbers.js';
import { resolveFilter } from '../filters/index.js';
import type { Expression, Node, NodeOf } from '../parse/ast.js';
import { spend, WORK } from '../runtime/allowance.js';
import { negate } from '../runtime/arithmetic.js';
import { LanguageError, MissingValue, quote, ValueError } from '../runtime/errors.js';
import { applyIn, unmarkedIn } from '../runtime/marked.js';
import { calculate, comparisons } from '../runtime/operators.js';
import {
  isTruthy,
  kindOf,
  member,
  own,
  suggest,
  USE_DEFAULT,
  type Scope,
} from '../runtime/values.js';

export function evaluate(expression: Expression, scope: Scope): Json {
  return new Evaluation(expression, scope).value(expression.root);
}

/** Evaluates a condition. Null, false, zero and anything empty are false. */
export function holds(expression: Expression, scope: Scope): boolean {
  return isTruthy(unmarkedIn(scope, evaluate(expression, scope)));
}

class Evaluation {
  private readonly expression: Expression;
  private readonly scope: Scope;

  constructor(expression: Expression, scope: Scope) {
    this.expression = expression;
    this.scope = scope;
  }

  /**
   * With `optional`, a missing name or field anywhere in a chain of fields and filters gives null.
   */
  value(node: Node, optional = false): Json {
    spend(WORK.item);
    try {
      return this.compute(node, optional);
    } catch (error) {
      // An error records its stack, which is slow.
      if (error instanceof MissingValue) spend(WORK.error);
      if (optional && error instanceof MissingValue) return null;
      if (!(error instanceof ValueError)) throw error;
      const message = `${error.message} in ${quote(this.expression.source)}.`;
      throw new LanguageError(message, node.offset, error.fix);
    }
  }

  private compute(node: Node, optional: boolean): Json {
    switch (node.kind) {
      case 'literal':
        return node.value;
      case 'list':
        return node.items.map((item) => this.value(item));
      case 'name':
        return this.lookUp(node.name);
      case 'member':
        return member(this.value(node.holder, optional), this.unmarked(node.key));
      case 'not':
        return !isTruthy(this.unmarked(node.operand));
      case 'negate':
        return applyIn(this.scope, [this.value(node.operand)], ([operand = null]) => {
          const number = numericValue(operand);
          if (number === undefined) throw new ValueError(`Cannot negate ${kindOf(operand)}`);
          return negate(number);
        });
      case 'and':
      case 'or': {
        const left = this.value(node.left);
        return isTruthy(unmarkedIn(this.scope, left)) === (node.kind === 'or')
          ? left
          : this.value(node.right);
      }
      case 'arithmetic':
        return applyIn(
          this.scope,
          [this.value(node.left), this.value(node.right)],
          ([left = null, right = null]) => calculate(node.operator, left, right),
        );
      case 'comparison':
        return this.chain(node);
      case 'choice':
        return this.value(isTruthy(this.unmarked(node.condition)) ? node.chosen : node.otherwise);
      case 'filter':
        return this.filter(node, optional);
    }
  }

  private unmarked(node: Node): Json {
    return unmarkedIn(this.scope, this.value(node));
  }

  private lookUp(name: string): Json {
    const value = own(this.scope, name);
    if (value !== undefined) return value;
    const fix = suggest(name, Object.keys(this.scope)) ?? USE_DEFAULT;
    throw new MissingValue(`${quote(name)} is not defined`, fix);
  }

  private chain({ first, links }: NodeOf<'comparison'>): boolean {
    let left = this.unmarked(first);
    for (const { operator, operand } of links) {
      const right = this.unmarked(operand);
      if (!comparisons[operator](left, right)) return false;
      left = right;
    }
    return true;
  }

  private filter(node: NodeOf<'filter'>, optional: boolean): Json {
    const filter = resolveFilter(node);
    if (filter instanceof LanguageError) throw filter;
    const isDefault = node.name === 'default';
    const input = this.value(node.input, optional || isDefault);
    if (isDefault ? input !== null : optional && input === null) return input;
    const args = node.args.map((arg) => this.value(arg));
    try {
      return applyIn(this.scope, [input, ...args], ([first = null, ...rest]) =>
        filter.apply(first, rest, this.scope),
      );
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      // A field missing from one row must not let `default` replace the whole list.
      throw new ValueError(`${error.message} for the filter "${node.name}"`, error.fix);
    }
  }
}

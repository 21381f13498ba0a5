import type { Json } from '../../core/json.js';
import { isNumber, toNumber } from '../../core/numbers.js';
import { negate, type Arithmetic } from '../runtime/arithmetic.js';
import { LanguageError, quote } from '../runtime/errors.js';
import type { Comparison } from '../runtime/operators.js';
import type { Expression, Node, NodeOf } from './ast.js';
import { readToken, unquote, type Token } from './tokens.js';

// These two limits bound a tree's height, so that no walk over it can overflow the stack.
export const MAX_NESTING = 50;
const MAX_OPERATORS = 500;

/** Python's precedence, where `|` also sits between the comparisons and the arithmetic. */
const Precedence = {
  choice: 1,
  or: 2,
  and: 3,
  not: 4,
  comparison: 5,
  filter: 6,
  sum: 7,
  product: 8,
  sign: 9,
  exponent: 10,
  member: 11,
};

const each = <T>(keys: string, value: T): [string, T][] =>
  keys.split(' ').map((key) => [key, value]);

const infixPrecedence = new Map([
  ...each('if', Precedence.choice),
  ...each('or', Precedence.or),
  ...each('and', Precedence.and),
  ...each('== != < <= > >= in not', Precedence.comparison),
  ...each('|', Precedence.filter),
  ...each('+ -', Precedence.sum),
  ...each('* / // %', Precedence.product),
  ...each('**', Precedence.exponent),
  ...each('. [', Precedence.member),
]);

const constants = new Map<string, Json>([
  ...each('true True', true),
  ...each('false False', false),
  ...each('null None', null),
]);

const keywords = new Set(['and', 'or', 'not', 'in', 'if', 'else']);

/** Advice for syntax that people bring from other languages. */
const advice = new Map([
  ...each('= === is', 'Compare with == or !=.'),
  ...each('!==', 'Compare with !=.'),
  ...each('&& & AND', 'Write "and".'),
  ...each('|| OR', 'Write "or".'),
  ...each('!', 'Write "not".'),
  ...each('?', 'Choose between values with: a if condition else b.'),
  ...each('(', 'There are no functions or methods. Use a filter, as in rows | length.'),
  ...each(':', 'A filter takes its arguments in parentheses, as in rows | take(5).'),
  ...each('{{', 'This is an expression already, so leave out the {{ }}.'),
  ...each('../', 'Outer names work as they are. Name an outer item with #each rows as |row|.'),
  ...each('“ ” ‘ ’ `', 'Use straight quotes.'),
]);

export function unexpected(token: Token, wanted: string): LanguageError {
  const found = token.kind === 'end' ? 'the text ends' : `found ${quote(token.text, 40)}`;
  const fix = advice.get(token.text);
  return new LanguageError(`Expected ${wanted}, but ${found}.`, token.start, fix);
}

export function parseExpression(source: string): Expression {
  const { expression, next } = readExpression(source, 0);
  if (next.kind !== 'end') throw unexpected(next, 'an operator');
  return { source, root: expression.root };
}

/** Reads one expression, and returns it with the token that follows it. */
export function readExpression(
  source: string,
  from: number,
): { expression: Expression; next: Token } {
  const parser = new Parser(source, from);
  const root = parser.expression(0);
  const next = parser.token;
  return { expression: { source: source.slice(from, next.start).trim(), root }, next };
}

class Parser {
  token: Token;
  private readonly source: string;
  private nesting = 0;
  private operators = 0;

  constructor(source: string, from: number) {
    this.source = source;
    this.token = readToken(source, from);
  }

  /** Takes every operator that binds tighter than `floor`. */
  expression(floor: number): Node {
    if (++this.nesting > MAX_NESTING) throw this.tooLarge(`nests more than ${MAX_NESTING} deep`);
    let node = this.operand();
    for (let precedence = this.precedence(); precedence > floor; precedence = this.precedence()) {
      if (++this.operators > MAX_OPERATORS) {
        throw this.tooLarge(`has more than ${MAX_OPERATORS} operators`);
      }
      node =
        precedence === Precedence.comparison ? this.comparison(node) : this.infix(node, precedence);
    }
    this.nesting--;
    return node;
  }

  private operand(): Node {
    const { kind, text, start: offset } = this.token;
    if (this.accept('(')) {
      const inner = this.expression(0);
      this.expect(')');
      return inner;
    }
    if (this.accept('[')) return { kind: 'list', items: this.listUntil(']'), offset };
    if (this.accept('not'))
      return { kind: 'not', operand: this.expression(Precedence.not), offset };
    if (this.accept('-')) {
      const operand = this.expression(Precedence.sign);
      return operand.kind === 'literal' && isNumber(operand.value)
        ? { kind: 'literal', value: negate(operand.value), offset }
        : { kind: 'negate', operand, offset };
    }
    if (kind === 'end' || kind === 'symbol' || keywords.has(text)) {
      throw unexpected(this.token, 'a value');
    }
    this.advance();
    if (kind === 'string') return { kind: 'literal', value: unquote(text), offset };
    if (kind === 'number') {
      const value = toNumber(text.replaceAll('_', ''));
      if (Number.isFinite(Number(value))) return { kind: 'literal', value, offset };
      throw new LanguageError('This number is too large.', offset, 'Put it in quotes, as text.');
    }
    const value = constants.get(text);
    return value === undefined
      ? { kind: 'name', name: text, offset }
      : { kind: 'literal', value, offset };
  }

  private infix(left: Node, precedence: number): Node {
    const { text, start: offset } = this.advance();
    switch (text) {
      case '.': {
        const field = this.word('the name of a field');
        const key: Node = { kind: 'literal', value: field.text, offset: field.start };
        return { kind: 'member', holder: left, key, offset: field.start };
      }
      case '[': {
        const key = this.expression(0);
        this.expect(']');
        return { kind: 'member', holder: left, key, offset };
      }
      case '|': {
        const name = this.word('the name of a filter');
        const args = this.accept('(') ? this.listUntil(')') : [];
        return { kind: 'filter', name: name.text, input: left, args, offset: name.start };
      }
      case 'if': {
        const condition = this.expression(precedence);
        this.expect('else');
        return { kind: 'choice', condition, chosen: left, otherwise: this.expression(0), offset };
      }
      case 'and':
      case 'or':
        return { kind: text, left, right: this.expression(precedence), offset };
      default: {
        const right = this.expression(text === '**' ? Precedence.sign : precedence);
        return { kind: 'arithmetic', operator: text as Arithmetic, left, right, offset };
      }
    }
  }

  private comparison(first: Node): Node {
    const offset = this.token.start;
    const links: NodeOf<'comparison'>['links'] = [];
    while (this.precedence() === Precedence.comparison) {
      const { text } = this.advance();
      if (text === 'not') this.expect('in');
      const operator = text === 'not' ? 'not in' : (text as Comparison);
      links.push({ operator, operand: this.expression(Precedence.comparison) });
    }
    return { kind: 'comparison', first, links, offset };
  }

  private listUntil(closer: string): Node[] {
    const items: Node[] = [];
    while (this.token.text !== closer) {
      items.push(this.expression(0));
      if (!this.accept(',')) break;
    }
    this.expect(closer);
    return items;
  }

  private precedence(): number {
    return infixPrecedence.get(this.token.text) ?? 0;
  }

  private advance(): Token {
    const taken = this.token;
    this.token = readToken(this.source, taken.end);
    return taken;
  }

  private accept(text: string): boolean {
    if (this.token.text !== text) return false;
    this.advance();
    return true;
  }

  private expect(text: string): void {
    if (!this.accept(text)) throw unexpected(this.token, quote(text));
  }

  private word(wanted: string): Token {
    if (this.token.kind !== 'word') throw unexpected(this.token, wanted);
    return this.advance();
  }

  private tooLarge(how: string): LanguageError {
    const fix = 'Simplify it, or move the work to a code step.';
    return new LanguageError(`This expression ${how}.`, this.token.start, fix);
  }
}

import { explain } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import {
  checkSql,
  inspect,
  LanguageError,
  parseCode,
  parseExpression,
  parseTemplate,
  parseValue,
  type Expression,
  type Reference,
  type Template,
  type ValueTemplate,
} from '../../language/index.js';
import type { Written } from '../source-file.js';
import type { YamlNode } from '../yaml/node.js';

/** Why a reference cannot be read at some place, if it cannot. */
export type Scope = (path: string[]) => string | undefined;

type KeyedReference = Omit<Reference, 'path'> & { path: string[] };

export function referencesOf(parsed: Expression | Template): KeyedReference[] {
  return inspect(parsed).references.map((found) => ({ ...found, path: found.path.map(String) }));
}

/**
 * Parses the expressions and templates written at one place, and checks them against its scope.
 * One that is faulty or absent is reported and comes back empty, so checking can go on.
 */
export class ScopedParser {
  constructor(private readonly scope: Scope) {}

  /** Written bare, or as one `{{ }}`. */
  expression(written: Written | undefined): Expression {
    return (written && this.parse(written, parseCondition)) ?? parseExpression('null');
  }

  template(written: Written | undefined): Template {
    return (written && this.parse(written, parseTemplate)) ?? parseTemplate('');
  }

  code(written: Written | undefined): Template {
    return (written && this.parse(written, parseCode)) ?? parseCode('');
  }

  sql(written: Written): Template {
    const template = this.template(written);
    for (const problem of checkSql(template)) written.error(explain(problem), problem.offset);
    return template;
  }

  value(node: YamlNode<unknown>): ValueTemplate {
    const parsed = node
      .leaves()
      .filter((leaf) => typeof leaf.node.value === 'string')
      .map((leaf) => this.parse(leaf.node, parseTemplate));
    return parseValue(parsed.every(Boolean) ? (node.value as Json) : null);
  }

  /** An expression written without its braces. */
  bareValue(written: Written): ValueTemplate {
    return parseValue(this.parse(written, parseExpression) ? `{{ ${written.text} }}` : null);
  }

  private parse<T extends Expression | Template>(
    written: Written,
    read: (text: string) => T,
  ): T | undefined {
    try {
      const parsed = read(written.text);
      this.check(written, parsed);
      return parsed;
    } catch (error) {
      if (!(error instanceof LanguageError)) throw error;
      written.error(explain(error), error.offset);
      return undefined;
    }
  }

  private check(written: Written, parsed: Expression | Template): void {
    for (const problem of inspect(parsed).problems) written.error(explain(problem), problem.offset);
    for (const { path, offset, optional } of referencesOf(parsed)) {
      const problem = this.scope(path);
      if (problem && optional) written.warn(`${problem} Its default is always used.`, offset);
      else if (problem) written.error(problem, offset);
    }
  }
}

function parseCondition(text: string): Expression {
  // Spaces take the braces' place, so that offsets still point into the text as written.
  const bare = text.replace(/^(\s*)\{\{((?:(?!\{\{).)*)\}\}\s*$/s, '$1  $2');
  const expression = parseExpression(bare);
  // It parsed, so these braces are inside quotes, where they would be compared as they stand.
  const quoted = /\{\{[^{}]+\}\}/.exec(bare);
  if (!quoted) return expression;
  const fix = "Write the name without quotes or braces, as in: inputs.mode == 'fast'.";
  throw new LanguageError('A {{ }} inside a condition is not filled in.', quoted.index, fix);
}

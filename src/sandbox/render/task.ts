import type { Json } from '../../core/json.js';
import { defaultLimits } from '../../core/limits.js';
import {
  bindCode,
  holds,
  printed,
  renderSql,
  renderText,
  renderTextApart,
  renderTree,
  showSql,
  sizeUpTo,
  TooLarge,
  valuesShown,
  withAllowance,
  type Allowance,
  type Cuts,
  type Expression,
  type Scope,
  type Template,
  type ValueTemplate,
} from '../../language/index.js';

/** One evaluation, as data that can be sent to a child process. */
export type Task =
  | { kind: 'holds' | 'printed'; expression: Expression }
  | { kind: 'text' | 'textApart' | 'sql'; template: Template }
  | { kind: 'code'; template: Template; language: 'python' | 'javascript' }
  | { kind: 'texts'; templates: Record<string, Template> }
  | { kind: 'shown'; phrases: (Expression | Template)[]; cuts: Cuts }
  | { kind: 'tree'; tree: ValueTemplate };

/** An intermediate value may be larger than the result, as in `rows | json | truncate(100)`. */
export function allowanceFor(work: number, resultBytes: number): Allowance {
  return { work, resultBytes, valueBytes: 2 * Math.max(resultBytes, defaultLimits.result_bytes) };
}

export function perform(task: Task, scope: Scope, allowance: Allowance): unknown {
  const result = withAllowance(allowance, () => evaluate(task, scope));
  // These values already passed the size limit when they were printed.
  if (task.kind === 'shown') return result;
  const most = allowance.resultBytes;
  const size =
    typeof result === 'string' ? Buffer.byteLength(result) : sizeUpTo(result as Json, most);
  if (size > most) throw new TooLarge();
  return result;
}

function evaluate(task: Task, scope: Scope): unknown {
  switch (task.kind) {
    case 'holds':
      return holds(task.expression, scope);
    case 'printed':
      return printed(task.expression, scope);
    case 'text':
      return renderText(task.template, scope);
    case 'textApart':
      return renderTextApart(task.template, scope);
    case 'sql': {
      const sql = renderSql(task.template, scope);
      return { ...sql, shown: showSql(sql) };
    }
    case 'code':
      return bindCode(task.template, scope, task.language);
    case 'texts':
      return Object.fromEntries(
        Object.entries(task.templates).map(([name, text]) => [name, renderText(text, scope)]),
      );
    case 'shown':
      return valuesShown(task.phrases, scope, task.cuts);
    case 'tree':
      return renderTree(task.tree, scope);
  }
}

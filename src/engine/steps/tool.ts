import type { ToolStep } from '../../catalog/skill.js';
import type { ToolCall } from '../../gateway/call.js';
import {
  isLiteralTree,
  renderSql,
  renderTextApart,
  renderTree,
  showSql,
  type Scope,
} from '../../language/index.js';

export function toolCall(step: ToolStep, scope: Scope): ToolCall {
  const plain = Object.entries(step.arguments);
  const sql = Object.entries(step.sql).map(
    ([name, template]) => [name, renderSql(template, scope)] as const,
  );
  return {
    kind: 'tool',
    step,
    tool: step.tool,
    arguments: Object.fromEntries([
      ...plain.map(([name, value]) => [name, renderTree(value, scope)] as const),
      ...sql.map(([name, text]) => [name, showSql(text)] as const),
    ]),
    sql: Object.fromEntries(sql),
    apart(name) {
      const value = step.arguments[name];
      if (value?.kind !== 'template') return undefined;
      return renderTextApart(value.template, scope);
    },
    literal: plain.filter(([, value]) => isLiteralTree(value)).map(([name]) => name),
  };
}

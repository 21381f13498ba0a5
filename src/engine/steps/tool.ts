import type { ToolStep } from '../../catalog/skill.js';
import type { ToolCall } from '../../gateway/call.js';
import { isLiteralTree } from '../../language/index.js';
import { rendererFor, type StepContext } from '../step-context.js';

export async function toolCall(step: ToolStep, context: StepContext): Promise<ToolCall> {
  const { engine, scope } = context;
  const render = rendererFor(context, step);
  const args = await render.fields(step.arguments, scope);
  const sql: ToolCall['sql'] = {};
  for (const [name, template] of Object.entries(step.sql)) {
    const { shown, ...text } = await render.sql(template, scope);
    [args[name], sql[name]] = [shown, text];
  }
  const patterns = new Map<string, ReturnType<ToolCall['apart']>>();
  for (const name of engine.tools.get(step.tool)?.patternArguments ?? []) {
    const value = step.arguments[name];
    if (value?.kind === 'template')
      patterns.set(name, await render.textApart(value.template, scope));
  }
  return {
    kind: 'tool',
    step,
    tool: step.tool,
    arguments: args,
    sql,
    apart: (name) => patterns.get(name),
    literal: Object.entries(step.arguments)
      .filter(([, value]) => isLiteralTree(value))
      .map(([name]) => name),
  };
}

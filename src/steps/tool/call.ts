import type { Step, ToolStep } from '../../catalog/compile/index.js';
import { rendererFor, rerun, type StepContext } from '../../engine/step/index.js';
import type { ToolCall } from '../../gateway/call.js';
import { isLiteralTree, type Template, type ValueTemplate } from '../../language/index.js';

/** For any step that names a tool and its arguments. */
export async function toolCall(
  step: Step & Pick<ToolStep, 'tool' | 'arguments' | 'sql'>,
  context: StepContext,
): Promise<ToolCall> {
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
    for (const [path, template] of templatesByPath(step.arguments[name], name))
      patterns.set(path, await render.textApart(template, scope));
  }
  return {
    kind: 'tool',
    step,
    tool: step.tool,
    arguments: args,
    marked: await rerun(context, async (marked) => (await toolCall(step, marked)).arguments),
    sql,
    apart: (name) => patterns.get(name),
    literal: Object.entries(step.arguments)
      .filter(([, value]) => isLiteralTree(value))
      .map(([name]) => name),
  };
}

/** The templates in an argument, by paths such as `query.bool.must.0`. */
function templatesByPath(value: ValueTemplate | undefined, path: string): [string, Template][] {
  if (!value || value.kind === 'scalar') return [];
  if (value.kind === 'template') return [[path, value.template]];
  const children = value.kind === 'list' ? [...value.items.entries()] : value.fields;
  return children.flatMap(([key, child]) => templatesByPath(child, `${path}.${key}`));
}

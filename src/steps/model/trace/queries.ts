import { allSteps, type Step, type ToolStep } from '../../../catalog/compile/index.js';
import { readsIn, templatesOf } from '../../../catalog/step-reads.js';
import type { Json, JsonObject } from '../../../core/json.js';
import type { Query } from '../../../core/trace.js';
import { asWritten, type StepContext } from '../../../engine/step/index.js';
import { soleExpression, toText, type Template } from '../../../language/index.js';
import type { CallState } from '../../../store/run-state/index.js';
import { cutTo } from '../prompt/index.js';
import { stepsBehind } from './lineage.js';

const LONGEST_QUERY_BYTES = 2500;

/** The reads that these steps' outputs were made from, through any code, render and model steps. */
export async function queriesBehind(context: StepContext, ids: string[]): Promise<Query[]> {
  const { skill, journal } = context.run;
  const queries: Query[] = [];
  for (const step of stepsBehind(skill, ids)) {
    const calls = [...journal.state.calls.values()].filter(
      ({ started, finished }) => finished && started.step === step.id,
    );
    if (step.kind === 'model') {
      for (const call of calls.filter(({ started }) => started.tool !== step.action))
        queries.push(await queryOf(context, call));
    } else if (step.kind === 'script' && calls[0]) {
      queries.push({ step: step.id, tool: calls[0].started.tool, written: step.script });
    } else if (step.kind === 'tool' && calls[0]) {
      const query = { step: step.id, tool: step.tool };
      const written = textOf(context, step.tool, asWritten(step));
      // Arguments from another read are hidden, since they are data that no figure cites.
      const { text } =
        step.forEach || takesData(context, step)
          ? { text: undefined }
          : await queryOf(context, calls[0]);
      queries.push({ ...query, text, written });
    }
  }
  return queries;
}

/** A call as it was made. */
export async function queryOf(context: StepContext, { started }: CallState): Promise<Query> {
  const { step, tool } = started;
  const args = await context.run.journal.read<JsonObject>(started.arguments);
  return { step, tool, text: textOf(context, tool, args) };
}

/** Whether an argument holds data from another read. One that a model wrote whole does not count. */
function takesData({ run: { skill } }: StepContext, step: ToolStep): boolean {
  const isByModel = (template: Template): boolean => {
    const { steps } = readsIn(skill, [template]);
    const isModel = ({ id, kind }: Step): boolean => kind === 'model' && steps.has(id);
    return !!soleExpression(template) && allSteps(skill).some(isModel);
  };
  const printed = templatesOf(step)
    .filter((template) => !isByModel(template))
    .flatMap(({ pieces }) =>
      pieces.flatMap((piece) => {
        if (piece.kind === 'value') return piece.expression;
        return 'block' in piece && piece.block?.name === 'each' ? piece.block.expression : [];
      }),
    );
  return stepsBehind(skill, [...readsIn(skill, printed).steps]).some(bringsData);
}

/** Whether a step's result is data. A database's schema holds no rows, so it is not. */
function bringsData(step: Step): boolean {
  if (step.kind === 'tool') return step.tool !== 'database_schema';
  return !step.traits.pure;
}

/** The SQL statement, or for another tool each argument on a line. */
function textOf({ engine }: StepContext, tool: string, args: JsonObject): string {
  const [sql = ''] = engine.tools.get(tool)?.sqlArguments ?? [];
  const line = ([name, value]: [string, Json]): string => `${name}: ${toText(value)}`;
  const text = args[sql] ? toText(args[sql]) : Object.entries(args).map(line).join('\n');
  return cutTo(engine.secrets.redactText(text).trim(), LONGEST_QUERY_BYTES, ' […]');
}

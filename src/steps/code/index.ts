import { asArguments, stepSchema, type StepBase } from '../../catalog/compile/index.js';
import { about, oneOf, text } from '../../catalog/schemas/parts.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { carryMarks } from '../../core/marks/carry.js';
import { hasMarks } from '../../core/marks/copy.js';
import {
  callKey,
  rendererFor,
  rerun,
  type StepContext,
  type StepKind,
} from '../../engine/step/index.js';
import type { CodeCall } from '../../gateway/call.js';
import type { Template } from '../../language/index.js';

interface CodeStep extends StepBase {
  kind: 'code';
  language: 'python' | 'javascript';
  code: Template;
}

declare module '../../catalog/step.js' {
  interface StepTypes {
    code: CodeStep;
  }
}

const WORD = /[\p{L}\p{N}_]+/gu;

const CodeSchema = stepSchema(
  {
    code: text('Runs with no files, network or environment. "return" gives the result.'),
    language: about(oneOf(['python', 'javascript']), 'Default: python.'),
  },
  ['code'],
);

export const codeStep: StepKind<CodeStep, typeof CodeSchema> = {
  actions: { execute_code: CodeSchema },
  gated: true,
  compile(node, { parser, snippets }) {
    const language = node.get('language')?.value ?? 'python';
    const written = node.get('code');
    const code = parser.code(written);
    if (written && !node.lost('language'))
      snippets.push({ written, snippet: { kind: 'code', language, text: code.source } });
    // Code can also reach a step through its `steps` variable, with no `{{ }}`.
    const words = new Set(code.source.match(WORD));
    const mentions = words.has('steps') ? [...words] : [];
    const traits = { arguments: asArguments({ code }), mentions, pure: true } as const;
    return { kind: 'code', language, code, traits };
  },
  call: codeCall,
  async mark(step, context, { value }) {
    const { engine, run, key } = context;
    const copy = await rerun(context, async (marked) => {
      const call = await codeCall(step, marked);
      if (!hasMarks(call.variables)) return null;
      const again = await engine.gateway.rerunCode(run, callKey(key), call);
      return carryMarks(value, again, [call.variables, call.code]);
    });
    return carryMarks(value, copy);
  },
};

async function codeCall(step: CodeStep, iteration: StepContext): Promise<CodeCall> {
  const { scope } = iteration;
  const render = rendererFor(iteration, step);
  const { code, variables } = await render.code(step.code, scope, step.language);
  // Only what the code names is copied to the sandbox and the log: earlier results can be large.
  const words = new Set(code.match(WORD));
  const named = (values: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(values).filter(([name]) => words.has(name)));
  const { inputs = null, context = null, steps, item } = scope;
  const visible = {
    inputs,
    context,
    steps: isObject(steps) ? named(steps) : {},
    ...(item !== undefined && { item }),
  };
  return {
    kind: 'code',
    step,
    language: step.language,
    code,
    variables: { ...named(visible), ...variables },
    marked: await rerun(iteration, async (copies) => ({
      variables: (await codeCall(step, copies)).variables,
    })),
  };
}

import { Type, type Static } from 'typebox';
import {
  asArguments,
  stepSchema,
  type CompileContext,
  type OwnFields,
  type ScriptStep,
  type YamlNode,
} from '../../catalog/compile/index.js';
import { about, either, mapOf, oneOf, text, Text } from '../../catalog/schemas/parts.js';
import type { Json } from '../../core/json.js';
import { rendererFor, rerun, type StepContext, type StepKind } from '../../engine/step/index.js';
import type { ScriptCall } from '../../gateway/call.js';
import type { Template, ValueTemplate } from '../../language/index.js';

const ScriptSchema = stepSchema(
  {
    script: text("A file in the skill's folder. It runs with no sandbox."),
    args: about(Type.Array(Text), 'Its arguments, each a template.'),
    env: about(
      either(Type.Array(Text), mapOf(Text)),
      'A list of variables to inherit, or a map of templates.',
    ),
    effect: about(oneOf(['read', 'write']), 'Whether it changes anything. Default: write.'),
    exit_codes: about(mapOf(Text), 'What each exit code means.'),
  },
  ['script'],
);

export const scriptStep: StepKind<ScriptStep, typeof ScriptSchema> = {
  actions: { run_script: ScriptSchema },
  gated: true,
  compile: compileScript,
  call: scriptCall,
};

function compileScript(
  node: YamlNode<Static<typeof ScriptSchema>>,
  { parser, open, snippets }: CompileContext,
): OwnFields<ScriptStep> {
  const script = node.get('script');
  const written = script && open(script);
  if (written)
    snippets.push({ written, snippet: { kind: 'script', name: script.text, text: written.text } });
  const args = node.get('args')?.items() ?? [];
  for (const arg of args) arg.replace(arg.text);

  const env = node.get('env');
  const inherited = env?.isList ? env.items() : [];
  const assigned = env?.isMap ? env.entries() : [];
  const isBadName = (name: string): boolean => !/^[A-Za-z_]\w*$/.test(name);
  const badName =
    'A variable\'s name is letters, digits and _. To give values, write "NAME: value".';
  for (const name of inherited) if (isBadName(name.text)) name.error(badName);
  for (const [name, value] of assigned) if (isBadName(name)) value.errorAtKey(badName);

  const exitCodes = node.get('exit_codes')?.entries() ?? [];
  for (const [code, meaning] of exitCodes) {
    if (!/^\d+$/.test(code) || Number(code) > 255) {
      meaning.errorAtKey('An exit code is a number from 0 to 255. Write "code: meaning".');
    }
  }
  const step = {
    kind: 'script' as const,
    script: script?.text ?? '',
    args: args.map((arg) => parser.value(arg)),
    env: Object.fromEntries(assigned.map(([name, value]) => [name, parser.template(value)])),
    inheritEnv: inherited.map(({ text }) => text),
    effect: node.get('effect')?.value ?? 'write',
    exitCodes: Object.fromEntries(exitCodes.map(([code, { text }]) => [code, text])),
  };
  // A file's name is not parsed, since a `{{` in it is no template.
  const name: Template = {
    source: step.script,
    pieces: [{ kind: 'text', text: step.script, offset: 0 }],
  };
  const given: Record<string, ValueTemplate> = {
    script: { kind: 'template', template: name },
    args: { kind: 'list', items: step.args },
    env: { kind: 'object', fields: Object.entries(asArguments(step.env)) },
  };
  return { ...step, traits: { effect: step.effect, arguments: given, unsandboxed: true } };
}

async function scriptCall(step: ScriptStep, context: StepContext): Promise<ScriptCall> {
  const render = rendererFor(context, step);
  const args = (await render.tree({ kind: 'list', items: step.args }, context.scope)) as Json[];
  const env = await render.texts(step.env, context.scope);
  const marked = await rerun(context, async (copies) => {
    const call = await scriptCall(step, copies);
    return { args: call.args, env: call.env };
  });
  return { kind: 'script', step, args, env, marked };
}

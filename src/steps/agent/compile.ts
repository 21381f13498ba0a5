import type { Static } from 'typebox';
import type {
  AgentStep,
  CompileContext,
  OwnFields,
  Written,
  YamlNode,
} from '../../catalog/compile/index.js';
import { conform } from '../../catalog/yaml/conform.js';
import { readMarkdown } from '../../catalog/yaml/front-matter.js';
import { parseYaml } from '../../catalog/yaml/parse.js';
import {
  compileModelCall,
  finishModelStep,
  readModel,
  readOutputSchema,
} from '../model/compile.js';
import { loadContracts, openShared } from '../model/contracts.js';
import { compileAgentTools } from './compile-tools.js';
import { AgentHeaderSchema, AgentSchema, type AgentStepSchema } from './schema.js';

const DEFAULT_TURNS = 8;
/** Less than a model step's, since every turn reserves it and most turns only name a tool. */
const DEFAULT_TOKENS = 2048;
/** Four agents side by side leave a fifth of the budget to the steps around them. */
const DEFAULT_SHARE = 0.2;
/** Claude Code's names, which mean the default model unless the config has one so named. */
const MODEL_ALIASES = ['inherit', 'sonnet', 'opus', 'haiku'];

interface AgentFile {
  root: YamlNode<Omit<Static<typeof AgentSchema>, 'instructions'>>;
  instructions: string;
}

/** The step's keys override those of its agent's file. */
export function compileAgentCall(
  node: YamlNode<Static<typeof AgentStepSchema>>,
  context: CompileContext,
): OwnFields<AgentStep> {
  const { limits, models } = context.vocabulary.config;
  const call = compileModelCall(node, context);
  const name = node.get('agent');
  const { root, instructions = '' } = (name && readAgentFile(name, context)) ?? {};

  const turns = node.get('max_turns') ?? root?.get('max_turns');
  if (turns && turns.value > limits.agent_turns) {
    turns.error(
      `An agent may take ${limits.agent_turns} turns. Ask for fewer, or raise limits.agent_turns in the config.`,
    );
  }
  const model = node.get('model') ?? root?.get('model');
  const isAlias = !!model && MODEL_ALIASES.includes(model.text) && !(model.text in models);
  const contracts = [root?.get('contracts'), node.get('contracts')];
  return finishModelStep(node, {
    ...call,
    model: readModel(isAlias ? undefined : model, Object.keys(models)),
    maxTokens:
      call.maxTokens ??
      root?.get('max_tokens')?.value ??
      Math.min(DEFAULT_TOKENS, limits.model_tokens),
    outputSchema: call.outputSchema ?? readOutputSchema(root?.get('output_schema')),
    contracts: loadContracts(
      contracts.flatMap((list) => list?.items() ?? []),
      context,
    ),
    agent: {
      name: name?.text ?? '',
      instructions,
      tools: name && root ? compileAgentTools(root.get('tools'), name, context) : [],
      maxTurns: turns?.value ?? Math.min(DEFAULT_TURNS, limits.agent_turns),
      budgetShare: node.get('budget_share')?.value ?? DEFAULT_SHARE,
    },
  });
}

function readAgentFile(name: Written, context: CompileContext): AgentFile | undefined {
  const { limits } = context.vocabulary.config;
  const exists = (extension: string): boolean =>
    !!context.open({ text: `_agents/${name.text}.${extension}`, error() {}, warn() {} });
  const extension = ['yaml', 'yml', 'md'].find(exists) ?? 'yaml';
  const file = openShared(name, (base) => `_agents/${base}.${extension}`, context);
  if (!file) return undefined;

  if (extension !== 'md') {
    const parsed = parseYaml(file, limits);
    const root = parsed && conform(parsed, AgentSchema, 'An agent');
    return root && { root, instructions: root.get('instructions')?.text.trim() ?? '' };
  }
  const { header, body } = readMarkdown(file, limits);
  if (header && body)
    return { root: conform(header, AgentHeaderSchema, 'An agent'), instructions: body };
  file.error(
    'An agent in Markdown has "description" and "tools" between two lines of ---, and then its instructions.',
  );
  return undefined;
}

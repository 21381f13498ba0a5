import type { AgentStep } from '../../catalog/compile/index.js';
import type { StepKind } from '../../engine/step/index.js';
import { answering } from '../model/answering.js';
import { compileAgentCall } from './compile.js';
import { runAgent } from './run.js';
import { AgentSchema, AgentStepSchema } from './schema.js';

/** An agent step compiles to a model step that has an `agent`. */
export const agentStep: StepKind<AgentStep, typeof AgentStepSchema> = {
  actions: { run_agent: AgentStepSchema },
  files: { agent: AgentSchema },
  gated: true,
  compile: compileAgentCall,
  ...answering(runAgent),
};

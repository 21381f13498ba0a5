import type { ToolStep } from '../../catalog/compile/index.js';
import type { StepKind } from '../../engine/step/index.js';
import { toolCall } from './call.js';
import { compileToolCall } from './compile.js';
import { CallToolSchema, editorRules, shorthandSchema } from './schema.js';

export const toolStep: StepKind<ToolStep, typeof CallToolSchema> = {
  actions: { call_tool: CallToolSchema },
  shorthand: shorthandSchema,
  editorRules,
  compile: compileToolCall,
  call: toolCall,
  // A tool's result is new data, so no figure in it is a model's.
  mark: async (_step, _context, { value }) => value,
};

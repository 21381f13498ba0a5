import type { ModelStep } from '../../catalog/compile/index.js';
import type { StepKind } from '../../engine/step/index.js';
import { answering } from './answering.js';
import { compileModelCall, finishModelStep } from './compile.js';
import { askModel } from './run.js';
import { ModelStepSchema } from './schema.js';

export const modelStep: StepKind<ModelStep, typeof ModelStepSchema> = {
  actions: {
    ai_generate: ModelStepSchema,
    ai_analyze: ModelStepSchema,
    ai_review: ModelStepSchema,
  },
  gated: true,
  compile: (node, context) => finishModelStep(node, compileModelCall(node, context)),
  ...answering(askModel),
};

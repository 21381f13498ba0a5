import { gatedActions } from '../catalog/compile/step-definition.js';
import type { StepKind } from '../engine/step/kind.js';
import { agentStep } from '../steps/agent/index.js';
import { codeStep } from '../steps/code/index.js';
import { modelStep } from '../steps/model/index.js';
import { renderStep } from '../steps/render/index.js';
import { scriptStep } from '../steps/script/index.js';
import { stopStep } from '../steps/stop/index.js';
import { toolStep } from '../steps/tool/index.js';
import { waitStep } from '../steps/wait/index.js';

/** Every kind of step, in the order of the published schema. */
export const stepKinds: StepKind[] = [
  toolStep,
  codeStep,
  scriptStep,
  modelStep,
  agentStep,
  renderStep,
  waitStep,
  stopStep,
];

/** The actions that a policy may name besides tools. */
export const GATED_ACTIONS = gatedActions(stepKinds);

export const MODEL_ACTIONS = gatedActions([modelStep, agentStep]);

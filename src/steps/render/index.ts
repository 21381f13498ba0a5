import {
  asArguments,
  outputsOf,
  stepSchema,
  templateOrFile,
  type StepBase,
} from '../../catalog/compile/index.js';
import { text } from '../../catalog/schemas/parts.js';
import type { StepKind } from '../../engine/step/index.js';
import type { Template } from '../../language/index.js';
import { markedText, textResult } from './text.js';

interface RenderStep extends StepBase {
  kind: 'render';
  template: Template;
}

declare module '../../catalog/step.js' {
  interface StepTypes {
    render: RenderStep;
  }
}

const keys = { template: text('A template, or its file, such as report.md.') };
const RenderSchema = stepSchema(keys, ['template']);

export const renderStep: StepKind<RenderStep, typeof RenderSchema> = {
  actions: { render: RenderSchema },
  compile(node, context) {
    const template = templateOrFile(node.get('template'), context);
    outputsOf(node)[1]?.error('"render" gives one text, so it can have only one output.');
    const traits = { arguments: asArguments({ template }), pure: true, draft: true } as const;
    return { kind: 'render', template, traits };
  },
  run: (step, context) => textResult(step, step.template, context),
  mark: (step, context, { value }) => markedText(step, step.template, context, value),
};

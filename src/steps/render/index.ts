import { asArguments, outputsOf, stepSchema, templateOrFile } from '../../catalog/compile/index.js';
import type { StepBase } from '../../catalog/compile/index.js';
import { text } from '../../catalog/schemas/parts.js';
import { markedText, redactedText, type StepKind } from '../../engine/step/index.js';
import type { Template } from '../../language/index.js';

interface RenderStep extends StepBase {
  kind: 'render';
  template: Template;
}

declare module '../../catalog/step.js' {
  interface StepTypes {
    render: RenderStep;
  }
}

const RenderSchema = stepSchema({ template: text('A template, or its file, such as report.md.') }, [
  'template',
]);

export const renderStep: StepKind<RenderStep, typeof RenderSchema> = {
  actions: { render: RenderSchema },
  compile(node, context) {
    const template = templateOrFile(node.get('template'), context);
    outputsOf(node)[1]?.error('"render" gives one text, so it can have only one output.');
    const traits = { arguments: asArguments({ template }), pure: true, draft: true } as const;
    return { kind: 'render', template, traits };
  },
  async run(step, context) {
    return {
      kind: 'done',
      value: await redactedText(step, step.template, context),
      origin: 'live',
    };
  },
  mark: (step, context, { value }) => markedText(step, step.template, context, value),
};

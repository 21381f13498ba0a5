import { asArguments, stepSchema, type StepBase } from '../../catalog/compile/index.js';
import { about, oneOf, text } from '../../catalog/schemas/parts.js';
import { rendererFor, textForPeople, type StepKind } from '../../engine/step/index.js';
import type { Template } from '../../language/index.js';
import { markedText, textResult } from '../render/text.js';

interface StopStep extends StepBase {
  kind: 'stop';
  message: Template;
  /** The run fails with the message, instead of completing. */
  fails: boolean;
  fix?: string;
}

declare module '../../catalog/step.js' {
  interface StepTypes {
    stop: StopStep;
  }
}

const StopSchema = stepSchema({
  message: text('A template for the reply.'),
  status: about(oneOf(['completed', 'failed']), 'How the run ends. Default: completed.'),
  fix: text('When it fails the run: what to do next, as plain text.'),
});

export const stopStep: StepKind<StopStep, typeof StopSchema> = {
  actions: { stop: StopSchema },
  compile(node, { parser }) {
    const message = parser.template(node.get('message'));
    return {
      kind: 'stop',
      message,
      fails: node.get('status')?.value === 'failed',
      fix: node.get('fix')?.text,
      traits: { arguments: asArguments({ message }), pure: true, flow: 'ends' },
    };
  },
  async run(step, context) {
    const { fails, fix } = step;
    if (!fails) return textResult(step, step.message, context);
    const message = await textForPeople(rendererFor(context, step), step.message, context);
    return { kind: 'stopped', error: { code: 'failed', message, ...(fix && { fix }) } };
  },
  mark: (step, context, { value }) => markedText(step, step.message, context, value),
};

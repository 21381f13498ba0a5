import { TooLarge, type Scope } from '../../language/index.js';
import { serve } from '../serve.js';
import { allowanceFor, perform, type Task } from './task.js';

export interface RenderRequest {
  task: Task;
  scope: Scope;
  resultBytes: number;
}

export type RenderReply = { result: unknown } | { tooLarge: true };

serve<RenderRequest, RenderReply>(
  ({ task, scope, resultBytes }) => {
    try {
      return { result: perform(task, scope, allowanceFor(Infinity, resultBytes)) };
    } catch (error) {
      if (error instanceof TooLarge) return { tooLarge: true };
      throw error;
    }
  },
  // The allowance bounds each value. This bounds the memory of all values together.
  ({ resultBytes }) => 8 * allowanceFor(Infinity, resultBytes).valueBytes,
);

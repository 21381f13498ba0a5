// What a step kind runs its steps with.
export type { Done, Outcome } from '../../gateway/call.js';
export * from './context.js';
export type { RunsItself, StepHooks, StepKind } from './kind.js';
export { markedText } from './marks.js';
export { heldForApproval, send } from './perform.js';
export { asWritten } from './planned-cleanup.js';

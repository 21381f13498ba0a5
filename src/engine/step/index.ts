// What a step kind runs its steps with.
export type { Done, Outcome } from '../../gateway/call.js';
export * from './context.js';
export type { StepKind, StepRunner } from './kind.js';
export { heldForApproval, send } from './perform.js';
export { asWritten } from './planned-cleanup.js';

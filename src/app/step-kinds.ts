import type { StepKind } from '../engine/step/kind.js';

export const stepKinds: StepKind[] = [];

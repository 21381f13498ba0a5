export interface StepKind {
  name: string;
}

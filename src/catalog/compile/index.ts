// What a step kind defines its keys and compiles its steps with.
export { looksLikeFile, derivedText } from '../files/skill-files.js';
export { commonStepFields, stepSchema } from '../schemas/step.js';
export * from '../skill.js';
export type { Written } from '../source-file.js';
export * from '../suggest.js';
export { readDuration } from '../yaml/duration.js';
export type { YamlNode } from '../yaml/node.js';
export * from './context.js';
export * from './names.js';
export { referencesOf } from './parser.js';
export type { OwnFields } from './step-definition.js';
export { forbiddenMessage } from './step.js';

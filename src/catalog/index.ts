export { commandNameProblem } from './compile/command-name.js';
export { Vocabulary } from './compile/vocabulary.js';
export type * from './config.js';
export { schemaProblem, toolNameProblem } from './custom-tools/definition.js';
export { formatSnapshot, type Snapshot } from './custom-tools/snapshot.js';
export { DiagnosticsError, errorAtLine, formatDiagnostic, type Diagnostic } from './diagnostic.js';
export { readEnvironment, readVariable, type Environment } from './env/environment.js';
export { checkDocs, DOC_FRESH_DAYS, isStale, listDocs, type Doc } from './files/docs.js';
export { checkInputs, InputError } from './inputs/check.js';
export { checkArguments } from './json-schema/arguments.js';
export { schemaProblems } from './json-schema/faults.js';
export {
  describeError,
  projectPath,
  withheldSkills,
  type BrokenSkill,
} from './load/broken-skill.js';
export { loadCatalog, loadCheckedCatalog, type Catalog } from './load/catalog.js';
export { withLastGoodSkills } from './load/last-good.js';
export { compilePinned } from './load/pinned.js';
export { reloadCatalog } from './load/reload.js';
export { assertSetUp, describeNeeds, settingsNeeded } from './needs.js';
export { search } from './pattern.js';
export type * from './policy.js';
export { isGuessable } from './read-config/http.js';
export { loadConfig } from './read-config/index.js';
export type * from './settings/custom-tools.js';
export * from './settings/response-levels.js';
export * from './settings/services.js';
export * from './skill.js';
export * from './trigger.js';

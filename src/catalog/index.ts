export {
  describeError,
  projectPath,
  withheldSkills,
  type BrokenSkill,
} from './load/broken-skill.js';
export { checkArguments } from './json-schema/arguments.js';
export { checkDocs } from './load/check-docs.js';
export { checkInputs, InputError } from './inputs/check.js';
export { commandNameProblem } from './compile/command-name.js';
export type * from './config.js';
export type * from './settings/custom-tools.js';
export { schemaProblem, toolNameProblem } from './custom-tools/definition.js';
export { formatSnapshot, type Snapshot } from './custom-tools/snapshot.js';
export { DiagnosticsError, errorAtLine, formatDiagnostic, type Diagnostic } from './diagnostic.js';
export { DOC_FRESH_DAYS, isStale, listDocs, type Doc } from './files/docs.js';
export { readEnvironment, readVariable, type Environment } from './env/environment.js';
export { schemaProblems } from './json-schema/faults.js';
export { compileForRun } from './load/pinned.js';
export { compilePinned, loadCatalog, loadCheckedCatalog, type Catalog } from './load/catalog.js';
export { withLastGoodSkills } from './load/last-good.js';
export { loadConfig } from './read-config/index.js';
export { assertSetUp, describeNeeds, settingsNeeded } from './needs.js';
export type * from './policy.js';
export * from './settings/services.js';
export * from './skill.js';
export { isGuessable } from './read-config/http.js';
export { reloadCatalog } from './load/reload.js';
export { search } from './pattern.js';
export * from './settings/response-levels.js';
export * from './trigger.js';

// The catalog's loaders, bound to the step kinds.
import * as catalog from '../catalog/index.js';
import type { Catalog, Config, Skill, SkillSource } from '../catalog/index.js';
import type { SyntaxCheck } from '../core/syntax.js';
import type { ToolSpec } from '../core/tool.js';
import { stepKinds } from './step-kinds.js';

type Tools = readonly ToolSpec[];

export function vocabularyOf(config: Config, tools: Tools): catalog.Vocabulary {
  return new catalog.Vocabulary(config, tools, stepKinds);
}

export function loadCatalog(config: Config, tools: Tools): Catalog {
  return catalog.loadCatalog(vocabularyOf(config, tools));
}

export function loadCheckedCatalog(
  config: Config,
  tools: Tools,
  check: SyntaxCheck,
): Promise<Catalog> {
  return catalog.loadCheckedCatalog(vocabularyOf(config, tools), check);
}

export function reloadCatalog(
  previous: Catalog,
  config: Config,
  tools: Tools,
  check: SyntaxCheck,
  previousTools = tools,
): Promise<Catalog> {
  return catalog.reloadCatalog(previous, vocabularyOf(config, tools), check, previousTools);
}

export function compilePinned(source: SkillSource, config: Config, tools: Tools): Skill {
  return catalog.compilePinned(source, vocabularyOf(config, tools), 'throw');
}

export function compileForRun(source: SkillSource, config: Config, tools: Tools): Skill {
  return catalog.compilePinned(source, vocabularyOf(config, tools), 'mark_steps');
}

import { mapValues } from '../../core/collections.js';
import type { Template, ValueTemplate } from '../../language/index.js';
import { looksLikeFile, type OpenFile } from '../files/skill-files.js';
import type { Constraints, Input } from '../skill.js';
import type { Written } from '../source-file.js';
import type { ScopedParser } from './parser.js';
import type { Location, SkillScope } from './skill-scope.js';
import type { WrittenSnippet } from './snippets.js';
import type { Vocabulary } from './vocabulary.js';

/** What compiling any step needs from the rest of its skill. */
export interface SkillContext {
  vocabulary: Vocabulary;
  scope: SkillScope;
  /** The inputs whose type is valid. */
  inputs: Input[];
  constraints: Constraints;
  open: OpenFile;
  /** Gathers the skill's code and SQL, whose syntax is checked afterwards. */
  snippets: WrittenSnippet[];
}

export interface CompileContext extends SkillContext {
  /** The step's `action`, as written. */
  action: string;
  location: Location;
  parser: ScopedParser;
}

/** A template written in place, or the name of a file that holds one. */
export function templateOrFile(node: Written | undefined, context: CompileContext): Template {
  return context.parser.template(node && looksLikeFile(node.text) ? context.open(node) : node);
}

/** Text templates, in the form of `StepTraits.arguments`. */
export function asArguments(templates: Record<string, Template>): Record<string, ValueTemplate> {
  return mapValues(templates, (template) => ({ kind: 'template', template }));
}

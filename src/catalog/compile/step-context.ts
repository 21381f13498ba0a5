import type { Template } from '../../language/index.js';
import type { Constraints, Input } from '../skill.js';
import type { Written } from '../source-file.js';
import type { WrittenSnippet } from './snippets.js';
import type { Phrases } from './phrases.js';
import { looksLikeFile, type OpenFile } from '../files/skill-files.js';
import type { SkillScope, Viewpoint } from './skill-scope.js';
import type { Vocabulary } from './vocabulary.js';

/** What compiling any step needs from the rest of its skill. */
export interface SkillContext {
  vocabulary: Vocabulary;
  scope: SkillScope;
  /** Those whose type is known. */
  inputs: Input[];
  constraints: Constraints;
  open: OpenFile;
  /** Gathers the skill's code and SQL, whose syntax is checked afterwards. */
  snippets: WrittenSnippet[];
}

export interface StepContext extends SkillContext {
  viewpoint: Viewpoint;
  phrases: Phrases;
}

/** A template written in place, or the name of a file that holds one. */
export function templateOrFile(node: Written | undefined, context: StepContext): Template {
  return context.phrases.template(node && looksLikeFile(node.text) ? context.open(node) : node);
}

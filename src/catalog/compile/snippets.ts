import { messageOf } from '../../core/errors.js';
import type { Snippet, SyntaxCheck } from '../../core/syntax.js';
import type { Written } from '../source-file.js';

/** Code or SQL, with the place where it was written. */
export interface WrittenSnippet {
  written: Written;
  snippet: Snippet;
}

/** A checker that fails gives only a warning, since the skill may be valid. */
export async function checkSnippets(snippets: WrittenSnippet[], check: SyntaxCheck): Promise<void> {
  for (const { written, snippet } of snippets) {
    try {
      const fault = await check(snippet);
      if (fault) written.error(fault.message, fault.offset);
    } catch (error) {
      written.warn(`The syntax here could not be checked (${messageOf(error)}). Try the step.`);
    }
  }
}

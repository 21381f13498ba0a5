import type { Token } from 'marked';
import { SkillrailError } from '../../core/errors.js';

const DEEPEST = 50;

/** The lexer recurses, and reads the text again, at each level. So their number is limited. */
export async function tokensOf(markdown: string): Promise<Token[]> {
  const { Lexer } = await import('marked');
  const lexer = new Lexer();
  let depth = 0;
  const limited =
    <A extends unknown[], R>(read: (...args: A) => R) =>
    (...args: A): R => {
      if (depth++ > DEEPEST) {
        throw new SkillrailError('invalid_input', `The Markdown nests over ${DEEPEST} deep.`, {
          fix: 'Put fewer quotes, lists or marks of emphasis inside each other.',
        });
      }
      const tokens = read(...args);
      depth--;
      return tokens;
    };
  lexer.blockTokens = limited(lexer.blockTokens.bind(lexer));
  lexer.inlineTokens = limited(lexer.inlineTokens.bind(lexer));
  return lexer.lex(markdown);
}

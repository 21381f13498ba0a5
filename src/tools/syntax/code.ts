import { explain } from '../../core/errors.js';
import type { SyntaxFault } from '../../core/syntax.js';
import {
  bindCode,
  LanguageError,
  parseCode,
  parseExpression,
  type Template,
} from '../../language/index.js';
import { adaptPython } from '../../sandbox/python/adapt.js';
import { offsetOf, toFault, type ParseError } from './place.js';
import { Variant } from './variant.js';

const names = { python: 'Python', javascript: 'JavaScript' };

/** Checks the code of an `execute_code` step. */
export async function faultInCode(
  text: string,
  language: keyof typeof names,
): Promise<SyntaxFault | undefined> {
  const template = parseCode(text);
  let code: string;
  try {
    ({ code } = bindCode(withNullValues(template), {}, language));
  } catch (error) {
    if (!(error instanceof LanguageError)) throw error;
    return { message: explain(error), offset: error.offset };
  }
  const parse: (code: string) => ParseError | undefined | Promise<ParseError | undefined> =
    language === 'python'
      ? (await import('./python.js')).parseAsMonty
      : (await import('./javascript.js')).parseAsQuickJs;

  // The bound code decides, since it is what runs. It keeps the author's lines, but not the columns.
  const failure = await parse(language === 'python' ? adaptPython(code) : code);
  if (!failure) return undefined;
  const written = new Variant(template.pieces, '_');
  const placed = await parse(written.text);
  return placed
    ? toFault(names[language], placed, written.sourceOffset(offsetOf(placed, written.text)))
    : toFault(names[language], failure, offsetOf({ ...failure, column: 1 }, text));
}

/** The bound code never depends on the values. */
function withNullValues({ source, pieces }: Template): Template {
  const expression = parseExpression('null');
  return {
    source,
    pieces: pieces.map((piece) => (piece.kind === 'value' ? { ...piece, expression } : piece)),
  };
}

import { LanguageError } from '../runtime/errors.js';
import type { Expression } from './ast.js';
import { MAX_NESTING } from './parser.js';
import { readTag, type Tag } from './tags.js';
import { matchAt } from './tokens.js';

export type Piece = Tag | { kind: 'text'; text: string; offset: number };

export interface Template {
  source: string;
  /** A flat list in source order. The blocks are known to be balanced. */
  pieces: Piece[];
}

export function parseTemplate(source: string): Template {
  const pieces = split(source, /\\{0,2}\{\{/g, readTag);
  checkBlocks(pieces);
  return { source, pieces };
}

/**
 * Parses a template whose text is a program. Braces that hold no expression stay part of the
 * program, as does a doubled backslash before a tag.
 */
export function parseCode(source: string): Template {
  return { source, pieces: split(source, /(?<!\\)\\\{\{|\{\{/g, readTagInCode) };
}

export function isLiteral(template: Template): boolean {
  return template.pieces.every((piece) => piece.kind === 'text');
}

/** The expression of a template that is one `{{ }}`, or that and the line end which YAML adds. */
export function soleExpression({ pieces }: Template): Expression | undefined {
  const [first, second, third] = pieces;
  const isAlone = !second || (!third && second.kind === 'text' && /^[\r\n]+$/.test(second.text));
  return first?.kind === 'value' && isAlone ? first.expression : undefined;
}

type TagReader = (source: string, offset: number) => Tag | undefined;

function split(source: string, opening: RegExp, read: TagReader): Piece[] {
  const pieces: Piece[] = [];
  let textStart = 0;
  const endText = (end: number, resumeAt: number): void => {
    const text = source.slice(textStart, end);
    if (text) pieces.push({ kind: 'text', text, offset: textStart });
    textStart = resumeAt;
  };
  let from = 0;
  for (let found; (found = matchAt(opening, source, from));) {
    const backslashes = found[0].length - 2;
    const braces = found.index + backslashes;
    if (backslashes > 0) endText(braces - 1, braces);
    const tag =
      backslashes === 1 || opensWithOwnBrace(source, braces) ? undefined : read(source, braces);
    if (tag) {
      endText(braces, tag.end);
      pieces.push(tag);
    }
    from = tag?.end ?? braces + (backslashes === 1 ? 2 : 1);
  }
  endText(source.length, source.length);
  return pieces;
}

/** In `{{{key}}: 1}` the first brace is text; in `{{{key}}}` it is part of the tag. */
function opensWithOwnBrace(source: string, offset: number): boolean {
  if (source[offset + 2] !== '{') return false;
  try {
    readTag(source, offset);
    return false;
  } catch (error) {
    if (error instanceof LanguageError) return true;
    throw error;
  }
}

const MEANT_AS_TAG = /\{\{\s*(?:(?:inputs|steps|context|item)\s*[.[|]|#(?:if|unless|each)\b)/y;

function readTagInCode(source: string, offset: number): Tag | undefined {
  let tag: Tag;
  try {
    tag = readTag(source, offset);
  } catch (error) {
    if (error instanceof LanguageError && !matchAt(MEANT_AS_TAG, source, offset)) return undefined;
    throw error;
  }
  if (tag.kind === 'open') {
    const fix = "Use the language's own if or for, as in: for row in {{rows}}.";
    throw new LanguageError(`Code cannot hold a {{#${tag.block.name}}} block.`, offset, fix);
  }
  return tag.kind === 'value' ? tag : undefined;
}

function checkBlocks(pieces: Piece[]): void {
  const open: { name: string; offset: number; hasElse: boolean; branches: number }[] = [];
  // Handlebars nests each `else if` inside the branch before it.
  let depth = 0;
  for (const piece of pieces) {
    const inner = open.at(-1);
    const fault = (message: string, fix: string): LanguageError =>
      new LanguageError(message, piece.offset, fix);
    if (piece.kind === 'open') {
      open.push({ name: piece.block.name, offset: piece.offset, hasElse: false, branches: 1 });
      depth++;
    } else if (piece.kind === 'else') {
      if (!inner) throw fault('This {{else}} is in no block.', 'Put it inside #if or #each.');
      if (inner.hasElse) throw fault('This block has had its {{else}}.', 'Put a plain else last.');
      inner.hasElse = !piece.block;
      inner.branches++;
      depth++;
    } else if (piece.kind === 'close') {
      if (inner?.name !== piece.name) {
        const fix = inner ? `The open block ends with {{/${inner.name}}}.` : 'Remove it.';
        throw fault(`This {{/${piece.name}}} has no {{#${piece.name}}} to close.`, fix);
      }
      depth -= inner.branches;
      open.pop();
    }
    if (depth > MAX_NESTING) {
      throw fault(
        `Blocks and their branches nest more than ${MAX_NESTING} deep.`,
        'Simplify them.',
      );
    }
  }
  const unclosed = open.at(-1);
  if (unclosed) {
    const { name, offset } = unclosed;
    throw new LanguageError(`This {{#${name}}} is never closed.`, offset, `Add {{/${name}}}.`);
  }
}

import { didYouMean } from '../../core/wording.js';
import { LanguageError } from '../runtime/errors.js';
import type { Expression } from './ast.js';
import { readExpression, unexpected } from './parser.js';
import { matchAt, NAME, readToken } from './tokens.js';

type BlockName = 'if' | 'unless' | 'each';

export interface Block {
  name: BlockName;
  expression: Expression;
  /** The names in `as |row index|`. */
  parameters: string[];
}

type TagBody =
  | { kind: 'value'; expression: Expression }
  | { kind: 'open'; block: Block }
  | { kind: 'else'; block?: Block }
  | { kind: 'close'; name: string }
  | { kind: 'comment' };

/** One `{{ }}`. A `~` on either side trims the white space beside it. */
export type Tag = TagBody & {
  offset: number;
  end: number;
  trimsBefore: boolean;
  trimsAfter: boolean;
};
export type ValueTag = Tag & { kind: 'value' };

const blockNames: BlockName[] = ['if', 'unless', 'each'];

const OPENING = /\{\{(~?)\s*(!--|[!#/{]|else(?!\p{ID_Continue}))?/uy;
const CLOSING = /\s*(~?)\}\}/y;
const PARAMETERS = new RegExp(String.raw`as\s*\|\s*(${NAME})(?:[\s,]+(${NAME}))?\s*\|`, 'uy');

/** Reads the tag whose `{{` is at `offset`. */
export function readTag(source: string, offset: number): Tag {
  const [opening = '{{', trimsBefore, sigil] = matchAt(OPENING, source, offset) ?? [];
  if (!source.includes('}}', offset)) {
    const fix = 'End it with }}, or write \\{{ for the braces themselves.';
    throw new LanguageError('This {{ is never closed.', offset, fix);
  }
  const [body, bodyEnd] = readBody(source, offset + opening.length, sigil);
  const closing = matchAt(CLOSING, source, bodyEnd);
  if (!closing) throw unexpected(readToken(source, bodyEnd), '`}}`');
  const end = bodyEnd + closing[0].length;
  return { ...body, offset, end, trimsBefore: !!trimsBefore, trimsAfter: !!closing[1] };
}

function readBody(source: string, from: number, sigil: string | undefined): [TagBody, number] {
  switch (sigil) {
    case '!':
    case '!--': {
      const ending = sigil === '!' ? /(?=~?\}\})/g : /--(?=~?\}\})/g;
      const found = matchAt(ending, source, from - sigil.length);
      if (found) return [{ kind: 'comment' }, found.index + found[0].length];
      throw new LanguageError('This comment is never closed.', from, 'End it with --}}.');
    }
    case '#': {
      const [block, end] = readBlock(source, from);
      return [{ kind: 'open', block }, end];
    }
    case 'else': {
      if (matchAt(CLOSING, source, from)) return [{ kind: 'else' }, from];
      const [block, end] = readBlock(source, from);
      return [{ kind: 'else', block }, end];
    }
    case '/': {
      const name = readToken(source, from);
      if (name.kind !== 'word') throw unexpected(name, 'the name of a block');
      return [{ kind: 'close', name: name.text }, name.end];
    }
    default: {
      const { expression, next } = readExpression(source, from);
      if (sigil === '{' && source[next.start] !== '}') throw unexpected(next, '`}}}`');
      return [{ kind: 'value', expression }, next.start + (sigil?.length ?? 0)];
    }
  }
}

function readBlock(source: string, from: number): [Block, number] {
  const word = readToken(source, from);
  const name = blockNames.find((known) => known === word.text);
  if (!name) {
    const fix = didYouMean(word.text, blockNames) ?? 'The blocks are #if, #unless and #each.';
    throw new LanguageError(`There is no block "#${word.text}".`, word.start, fix);
  }
  const { expression, next } = readExpression(source, word.end);
  const [written = '', ...names] =
    (name === 'each' && matchAt(PARAMETERS, source, next.start)) || [];
  return [{ name, expression, parameters: names.filter(Boolean) }, next.start + written.length];
}

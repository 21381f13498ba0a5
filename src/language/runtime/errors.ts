import { SkillrailError } from '../../core/errors.js';
import { shorten, singleLine } from '../../core/text.js';

export class LanguageError extends SkillrailError {
  /** The error's offset, from 0, in the text that was parsed. */
  readonly offset: number;

  constructor(message: string, offset: number, fix?: string) {
    super('failed', message, { fix });
    this.name = 'LanguageError';
    this.offset = offset;
  }
}

/** A value that an operator or filter cannot use. The evaluator adds where it happened. */
export class ValueError extends Error {
  readonly fix: string | undefined;

  constructor(cause: string, fix?: string) {
    super(cause);
    this.fix = fix;
  }
}

/** A missing name, field or item: the only error that `| default` catches. */
export class MissingValue extends ValueError {}

const QUOTE_LENGTH = 120;

/** Text on one short line, between backticks. */
export function quote(text: string, length = QUOTE_LENGTH): string {
  return `\`${shorten(singleLine(text), length)}\``;
}

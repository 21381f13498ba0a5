import { readFileSync, statSync } from 'node:fs';
import { explain, messageOf, SkillrailError } from '../core/errors.js';
import { startOf } from '../core/text.js';
import { count } from '../core/wording.js';
import type { Diagnostic, Findings } from './diagnostic.js';

const LONGEST_EXCERPT = 240;

/** Text that an author wrote, and that faults can be pinned to. Offsets are into `text`. */
export interface Written {
  readonly text: string;
  error(message: string, offset?: number): void;
  warn(message: string, offset?: number): void;
}

export class SourceFile implements Written {
  private lineStarts: number[] | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
    private readonly findings: Findings,
  ) {}

  /** Undefined, with the reason among the findings, when the file cannot be read. */
  static read(path: string, maxBytes: number, findings: Findings): SourceFile | undefined {
    try {
      return new SourceFile(path, readText(path, maxBytes), findings);
    } catch (error) {
      if (!(error instanceof SkillrailError)) throw error;
      findings.addForFile(path, explain(error));
      return undefined;
    }
  }

  /** The start of the file, whose faults are reported at the same places. */
  upTo(offset: number): SourceFile {
    return new SourceFile(this.path, this.text.slice(0, offset), this.findings);
  }

  error(message: string, offset = 0): void {
    this.report('error', message, offset);
  }

  warn(message: string, offset = 0): void {
    this.report('warning', message, offset);
  }

  lineAt(offset: number): { line: number; start: number; text: string } {
    this.lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\n|\r(?!\n)/g), ({ index }) => index + 1),
    ];
    let [index, after] = [0, this.lineStarts.length];
    while (after - index > 1) {
      const middle = (index + after) >> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) index = middle;
      else after = middle;
    }
    const start = this.lineStarts[index] ?? 0;
    const text = this.text.slice(start, this.lineStarts[index + 1]).trimEnd();
    return { line: index + 1, start, text };
  }

  private report(severity: Diagnostic['severity'], message: string, offset: number): void {
    const { line, start, text } = this.lineAt(offset);
    const excerpt = startOf(text, LONGEST_EXCERPT);
    const column = offset - start + 1;
    this.findings.add({ file: this.path, line, column, severity, message, excerpt });
  }
}

/** A UTF-8 file's text, with no BOM and with `\n` line ends. Throws `invalid_input`. */
export function readText(path: string, maxBytes = Infinity): string {
  const bytes = readBytes(path, maxBytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replaceAll('\r\n', '\n');
  } catch (cause) {
    const fix = 'Save it again with the encoding UTF-8.';
    throw new SkillrailError('invalid_input', `${path} is not UTF-8 text.`, { fix, cause });
  }
}

function readBytes(path: string, maxBytes: number): Uint8Array {
  try {
    if (statSync(path).size <= maxBytes) return readFileSync(path);
  } catch (cause) {
    throw new SkillrailError('invalid_input', `${path} cannot be read (${messageOf(cause)}).`, {
      fix: 'Check the path and its permissions.',
      cause,
    });
  }
  throw new SkillrailError('invalid_input', `${path} is larger than ${count(maxBytes, 'byte')}.`, {
    fix: 'Shorten it, or raise limits.skill_bytes in the config.',
  });
}

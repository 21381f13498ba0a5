import { SkillrailError } from '../core/errors.js';
import { blanked } from '../core/text.js';

export interface Diagnostic {
  file: string;
  /** From 1, like `column`. */
  line: number;
  column: number;
  severity: 'error' | 'warning';
  /** The cause, then the fix. */
  message: string;
  /** The line itself. */
  excerpt?: string;
}

export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { file, line, column, severity, message, excerpt } = diagnostic;
  const heading = `${file}:${line}:${column}: ${severity}: ${message}`;
  if (!excerpt || column > excerpt.length + 1) return heading;
  const lead = blanked(excerpt.slice(0, column - 1));
  const gutter = ' '.repeat(String(line).length);
  return `${heading}\n  ${line} | ${excerpt}\n  ${gutter} | ${lead}^`;
}

export class DiagnosticsError extends SkillrailError {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super('invalid_input', diagnostics.filter(isError).map(formatDiagnostic).join('\n'));
    this.name = 'DiagnosticsError';
    this.diagnostics = diagnostics;
  }
}

/** An error that is found after its file has been read. */
export function errorAtLine(file: string, line: number, message: string): DiagnosticsError {
  return new DiagnosticsError([{ file, line, column: 1, severity: 'error', message }]);
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === 'error';
}

/** Collects diagnostics. A fault reached twice, through a YAML alias, is kept once. */
export class Findings {
  private found = new Map<string, Diagnostic>();

  add(diagnostic: Diagnostic): void {
    const { file, line, column, message } = diagnostic;
    this.found.set(`${file}:${line}:${column}:${message}`, diagnostic);
  }

  /** An error that concerns a whole file or folder. */
  addForFile(file: string, message: string): void {
    this.add({ file, line: 1, column: 1, severity: 'error', message });
  }

  /** Returns a function that drops every diagnostic added after this call. */
  checkpoint(): () => void {
    const kept = new Map(this.found);
    return () => {
      this.found = new Map(kept);
    };
  }

  get hasErrors(): boolean {
    return [...this.found.values()].some(isError);
  }

  /** In reading order. */
  list(): Diagnostic[] {
    return [...this.found.values()].sort(
      (a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column,
    );
  }
}

import { relative } from 'node:path';
import stringWidth from 'fast-string-width';
import { formatDiagnostic, type Diagnostic } from '../catalog/index.js';
import { isPostgres, withoutCredentials } from '../store/location.js';

/** Writes a result to stdout. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Writes progress and problems to stderr. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}

/** Replaces control characters, so that data cannot drive the terminal. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function printTable(headings: string[], rows: string[][]): void {
  const table = [headings, ...rows].map((row) => row.map(toCell));
  const widths = headings.map((_, column) =>
    table.reduce((widest, row) => Math.max(widest, row[column]?.width ?? 0), 0),
  );
  for (const row of table)
    print(
      row
        .map(({ text, width }, column) => text + ' '.repeat((widths[column] ?? width) - width))
        .join('  ')
        .trimEnd(),
    );
}

function toCell(value: string): { text: string; width: number } {
  const text = printable(value.replace(/\s+/g, ' '));
  // A Korean syllable takes two columns, even when it is stored decomposed.
  return { text, width: stringWidth(text.normalize()) };
}

export function displayPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith('..') ? path : near;
}

export function printDiagnostics(diagnostics: Diagnostic[], write: (text: string) => void): void {
  for (const diagnostic of diagnostics)
    write(formatDiagnostic({ ...diagnostic, file: displayPath(diagnostic.file) }));
}

export function stateName(state: string): string {
  return isPostgres(state) ? withoutCredentials(state) : displayPath(state);
}

import { invalidInput, type SkillrailError } from '../../../core/errors.js';
import { label } from './labels.js';
import { attribute, type DocumentNode } from './node.js';

const MAX_MERGED_CELLS = 100_000;

/** Renders one tab-separated line per row. Merged cells are padded, so columns stay aligned. */
export function tableLines(
  table: DocumentNode,
  linesOf: (cell: DocumentNode) => string[],
): string[] {
  const rows = table.content;
  const grid = rows.map((): string[] => []);
  let merged = 0;
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of row.content) {
      while (grid[top]?.[left] !== undefined) left++;
      const covered = grid.slice(top, top + spanOf(cell, 'rowspan'));
      const width = spanOf(cell, 'colspan');
      merged += covered.length * width - 1;
      if (merged > MAX_MERGED_CELLS) throw tooManyMerged();
      const text = linesOf(cell).filter(Boolean).join('; ').replaceAll('\t', ' | ');
      for (const [down, cells] of covered.entries()) {
        cells[left] = down > 0 ? label('Merged up') : text;
        for (let right = 1; right < width; right++) cells[left + right] = label('Merged left');
      }
    }
  }
  const lines = grid.map((cells) => cells.join('\t'));
  if (!table.attrs.isNumberColumnEnabled) return lines;
  const first = rows[0]?.content.every(({ type }) => type === 'tableHeader') ? 0 : 1;
  return lines.map((line, index) => `${first + index || ''}\t${line}`);
}

function spanOf(cell: DocumentNode, name: string): number {
  return Math.max(1, parseInt(attribute(cell, name)) || 1);
}

function tooManyMerged(): SkillrailError {
  return invalidInput(
    `A table merges over ${MAX_MERGED_CELLS.toLocaleString('en-US')} cells.`,
    'Split its merged cells.',
  );
}

import { runsOf } from '../../../core/collections.js';
import { cardText, inlineText } from './inline.js';
import { label, macroLabel, stateLabel } from './labels.js';
import { attribute, isBlock, type DocumentNode } from './node.js';
import { tableLines } from './table.js';

/** A document as plain text, with a line for each block. docs/reference/connectors.md shows each kind. */
export function textOfDocument(document: DocumentNode): string {
  const lines = linesOf(document);
  return lines.slice(lines.findIndex(Boolean), lines.findLastIndex(Boolean) + 1).join('\n');
}

/** Renders a node's children. Bare text in place of a list item or cell is rendered as it is. */
function linesIn(parent: DocumentNode): string[] {
  return runsOf(isBlock(parent) ? parent.content : [parent], isBlock).flatMap((run) =>
    isBlock(run[0]) ? run.flatMap(linesOf) : inlineText(run).split(/\r?\n/),
  );
}

function linesOf(block: DocumentNode): string[] {
  const read = (name: string): string => attribute(block, name);
  switch (block.type) {
    case 'paragraph':
      return block.content.length > 0 ? linesIn(block) : [''];
    case 'bulletList':
    case 'orderedList':
    case 'taskList':
    case 'decisionList':
      return listLines(block);
    case 'table':
      return tableLines(block, linesIn);
    case 'rule':
      return ['---'];
    case 'blockquote':
      return quoted(block);
    case 'panel': {
      const kind = read('panelType').replace('custom', '') || 'panel';
      return [stateLabel(kind, read('panelIconText'), read('title')), ...quoted(block)];
    }
    case 'expand':
    case 'nestedExpand':
      return [label('Expand', read('title')), ...quoted(block)];
    case 'extension':
    case 'bodiedExtension':
    case 'multiBodiedExtension':
      return [macroLabel(block), ...quoted(block)];
    case 'blockCard':
    case 'embedCard':
      return [cardText(block)];
    case 'syncBlock':
      return [label('Synced block, not read')];
    default:
      return linesIn(block);
  }
}

function quoted(block: DocumentNode): string[] {
  return linesIn(block).map((line) => (line ? `> ${line}` : '>'));
}

function listLines(list: DocumentNode): string[] {
  const start = parseInt(attribute(list, 'order'));
  let number = Number.isNaN(start) ? 1 : start;
  return list.content.flatMap((item) => {
    // A nested list may follow its item instead of being inside it.
    if (item.type.endsWith('List')) return indented(linesOf(item), 2);
    const marker = list.type === 'orderedList' ? `${number++}. ` : '- ';
    const [first = '', ...rest] = linesIn(item);
    return [marker + stateOf(item) + first, ...indented(rest, marker.length)];
  });
}

function stateOf(item: DocumentNode): string {
  const state = attribute(item, 'state');
  if (item.type === 'decisionItem') return `${stateLabel(state || 'decision')} `;
  if (!state) return '';
  return state === 'DONE' ? '[x] ' : '[ ] ';
}

function indented(lines: string[], columns: number): string[] {
  return lines.map((line) => line && ' '.repeat(columns) + line);
}

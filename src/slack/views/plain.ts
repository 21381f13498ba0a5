import type { Button } from '@slack/types';
import { isObject } from '../../core/json.js';
import type { File } from './preview.js';
import { button, buttons, clip, paragraph, smallPrint, span, type Message } from './text.js';

const MOST_CHARACTERS = 2500;
const FILE_NAME = 'message.txt';

/**
 * Flattens a message whose layout Slack refused to one paragraph. It stays rich text, since Slack
 * lets nothing else replace rich text. With `mayAttach`, overflow becomes a file.
 */
export function plainMessage(
  { text, blocks }: Message,
  mayAttach: boolean,
): { message: Message; file?: File } {
  const labels = blocks.filter(({ type }) => type === 'context');
  const words = linesOf(blocks.filter(({ type }) => type !== 'context' && type !== 'actions'));
  const rows = blocks.flatMap((block) => (block.type === 'actions' ? [block] : []));
  const details = rows
    .flatMap(({ elements }) => elements)
    .find((element): element is Button => element.action_id === 'show_request');
  const isCut = words.length > MOST_CHARACTERS;
  const hasFile = isCut && mayAttach && !details;
  const notes = [
    "Slack refused this message's layout, so it is plain text.",
    isCut && 'This is only the beginning.',
    hasFile && `All of it is in ${FILE_NAME}.`,
    details && 'Review shows the request exactly, and takes your answer.',
  ];
  // A request is answered only beside its exact arguments, which plain text cannot show.
  const actions = details ? [buttons(button('Review', 'open_request', details.value ?? ''))] : rows;
  const shown = paragraph(span(clip(words, MOST_CHARACTERS)));
  const note = smallPrint(notes.filter(Boolean).join(' '));
  return {
    message: { text, blocks: [shown, note, ...labels, ...actions] },
    ...(hasFile && {
      file: { name: FILE_NAME, comment: linesOf(labels) || undefined, content: () => words },
    }),
  };
}

function linesOf(nodes: unknown[]): string {
  return nodes.map(wordsOf).filter(Boolean).join('\n');
}

function wordsOf(node: unknown): string {
  if (Array.isArray(node)) return `| ${node.map(wordsOf).join(' | ')} |`;
  if (!isObject(node)) return '';
  const { type, elements, rows, name } = node;
  if (Array.isArray(rows)) return linesOf(rows);
  if (Array.isArray(elements)) {
    const holdsLines = type === 'rich_text' || type === 'rich_text_list';
    return holdsLines ? linesOf(elements) : elements.map(wordsOf).join('');
  }
  if (type === 'emoji' && typeof name === 'string') return `:${name}:`;
  const words = node.text ?? node.url ?? node.fallback ?? node.user_id ?? node.channel_id;
  return typeof words === 'string' ? words : wordsOf(words);
}

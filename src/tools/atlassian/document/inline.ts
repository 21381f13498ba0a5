import { runsOf } from '../../../core/collections.js';
import { isObject } from '../../../core/json.js';
import { label, macroLabel, parameterTexts } from './labels.js';
import { attribute, type DocumentNode } from './node.js';

/** The editor pads these nodes visually, so the text may have no spaces around them. */
const PADDED = ['mention', 'date', 'inlineCard'];

/** Renders inline nodes as text. Hard breaks become newlines. */
export function inlineText(nodes: DocumentNode[]): string {
  const pieces = nodes.map((one) => ({
    text: withPosition(textOf(one), markOf(one, 'subsup')),
    href: markOf(one, 'link'),
    isStruck: one.marks.some(({ type }) => type === 'strike'),
    isPadded: PADDED.includes(one.type) || (!!one.text && one.text === markOf(one, 'link')),
  }));
  for (const [index, piece] of pieces.entries()) {
    const before = pieces[index - 1];
    const touches =
      before?.isPadded || (piece.isPadded && /[\p{L}\p{N}]$/u.test(before?.text ?? ''));
    if (touches && /^[\p{L}\p{N}@]/u.test(piece.text)) piece.text = ` ${piece.text}`;
  }
  return runsOf(pieces, ({ isStruck }) => isStruck)
    .map((run) => {
      const text = runsOf(run, ({ href }) => href)
        .map((link) => withTarget(link.map((piece) => piece.text).join(''), link[0].href))
        .join('');
      return run[0].isStruck ? text.replace(/\S(?:.*\S)?/g, '~~$&~~') : text;
    })
    .join('');
}

/** A link's target, or `sub` or `sup`. */
function markOf({ marks }: DocumentNode, type: 'link' | 'subsup'): string {
  const mark = marks.find((one) => one.type === type);
  return mark ? attribute(mark, type === 'link' ? 'href' : 'type') : '';
}

function textOf(node: DocumentNode): string {
  const read = (name: string): string => attribute(node, name);
  switch (node.type) {
    case 'text':
      return node.text;
    case 'hardBreak':
      return '\n';
    case 'mention':
      return (read('text') || read('id')).replace(/^@?/, '@');
    case 'date':
      return node.text || dateOf(read('timestamp'));
    case 'status':
      return label(read('text'));
    // Confluence's templates hold emoji as escapes, such as \uD83D\uDD25.
    case 'emoji':
      return read('text').replace(/^\\u.*/, '') || read('shortName');
    // A placeholder's text is a prompt for the author, hidden from readers.
    case 'placeholder':
      return label('Placeholder');
    case 'inlineCard':
      return cardText(node);
    case 'media':
    case 'mediaInline': {
      const isImage = ['image', 'external'].includes(read('type'));
      return label(isImage ? 'Image' : 'File', read('alt'), read('url'));
    }
    case 'inlineExtension':
      return macroLabel(node);
    default:
      return label(node.type, node.text, read('text'), read('url'));
  }
}

export function cardText(card: DocumentNode): string {
  const { data, datasource } = card.attrs;
  const linked = isObject(data) ? { attrs: data } : card;
  const url = attribute(linked, 'url');
  if (!url && isObject(datasource)) return label('List', ...parameterTexts(datasource.parameters));
  return withTarget(attribute(linked, 'name') || url, url) || label('Card');
}

/** The editor saves a day as its UTC midnight in milliseconds. Atlassian's docs show seconds. */
function dateOf(timestamp: string): string {
  if (!/^-?\d{1,14}$/.test(timestamp)) return timestamp;
  const ms = Number(timestamp) * (timestamp.length <= 10 ? 1000 : 1);
  return new Date(ms).toISOString().slice(0, 10);
}

/** Marks superscript with `^` and subscript with `_`, so that 10^6 does not read as 106. */
function withPosition(text: string, position: string): string {
  if (!position) return text;
  const sign = position === 'sup' ? '^' : '_';
  return text.replace(/\S(?:.*\S)?/, (words) =>
    /^[\p{L}\p{N}]+$/u.test(words) ? sign + words : `${sign}(${words})`,
  );
}

function withTarget(text: string, href: string): string {
  if (!href || [href, href.replace(/^mailto:/, '')].includes(text.trim())) return text;
  const words = text.trimEnd();
  return `${words} (${href})${text.slice(words.length)}`;
}

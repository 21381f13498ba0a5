import type { ImageBlock, ImageElement, InputBlock, KnownBlock, TableBlock } from '@slack/types';
import type { BlockElement, ControlId, Entry } from '../stand-in/protocol.js';
import { confirmed } from './confirm.js';
import { h, uniqueId, type Child } from './dom.js';
import { field, read } from './fields.js';
import { markdown, table } from './markdown.js';
import { textObject } from './mrkdwn.js';
import { isSafeUrl } from './references.js';
import { richText } from './rich-text.js';
import { isOwnAddress, withToken } from './token.js';

/** Tells the app that a control was used. */
export type OnAction = (control: ControlId, entry: Entry) => Promise<unknown>;

export function renderBlock(block: KnownBlock, use: OnAction): HTMLElement {
  const element = (each: BlockElement): HTMLElement =>
    renderElement(each, block.block_id ?? '', use);
  switch (block.type) {
    case 'section':
      return h(
        'div',
        { class: 'section' },
        h(
          'div',
          { class: 'text' },
          textObject(block.text),
          block.fields &&
            h(
              'div',
              { class: 'fields' },
              block.fields.map((each) => h('div', {}, textObject(each))),
            ),
        ),
        block.accessory && element(block.accessory),
      );
    case 'header':
      return h('h3', {}, textObject(block.text));
    case 'context':
      return h(
        'div',
        { class: 'context text' },
        block.elements.map((each) =>
          each.type === 'image' ? image(each) : h('span', {}, textObject(each)),
        ),
      );
    case 'divider':
      return h('hr');
    case 'actions':
      return h('div', { class: 'actions' }, block.elements.map(element));
    case 'image':
      return h(
        'figure',
        {},
        block.title && h('figcaption', {}, textObject(block.title)),
        image(block),
      );
    case 'markdown':
      return markdown(block.text);
    case 'table':
      return tableBlock(block);
    case 'rich_text':
      return h('div', { class: 'text' }, richText(block));
    case 'input':
      return inputBlock(block, use);
    default:
      return h('div', { class: 'context' }, `The playground cannot draw a ${block.type} block.`);
  }
}

function renderElement(
  element: BlockElement,
  blockId: string,
  use: OnAction,
  label?: string,
): HTMLElement {
  if (element.type === 'image') return image(element);
  const send = async (entry: Entry): Promise<void> => {
    if ('confirm' in element && element.confirm && !(await confirmed(element.confirm))) return;
    if ('url' in element && element.url && isSafeUrl(element.url))
      window.open(element.url, '_blank', 'noreferrer');
    await use(
      { blockId, actionId: 'action_id' in element ? (element.action_id ?? '') : '' },
      entry,
    );
  };
  if (element.type === 'button') {
    return h(
      'button',
      {
        type: 'button',
        class: `button ${element.style ?? ''}`,
        'aria-label': element.accessibility_label,
        onclick: () => void send(null),
      },
      textObject(element.text),
    );
  }
  const control = field(element, label);
  control.addEventListener('change', () => void send(read(control)));
  return control;
}

function inputBlock(block: InputBlock, use: OnAction): HTMLElement {
  const { block_id = '', label, hint, optional, element } = block;
  const control = renderElement(
    element,
    block_id,
    block.dispatch_action ? use : async () => {},
    label.text,
  );
  const notesId = uniqueId();
  control.id = uniqueId();
  control.setAttribute('aria-describedby', notesId);
  return h(
    'div',
    { class: 'input', 'data-block-id': block_id },
    h('label', { for: control.id }, textObject(label), optional && h('small', {}, ' (optional)')),
    control,
    h(
      'div',
      { id: notesId },
      h('p', { class: 'error', 'aria-live': 'polite' }),
      hint && h('p', { class: 'hint' }, textObject(hint)),
    ),
  );
}

function tableBlock({ rows, column_settings = [] }: TableBlock): HTMLElement {
  const [header = [], ...body] = rows.map((row) =>
    row.map((cell): Child => (cell.type === 'rich_text' ? richText(cell) : cell.text)),
  );
  return table(
    header,
    body,
    column_settings.map((column) => column?.align),
  );
}

/** The page loads nothing from the network, so an external image shows as its alt text. */
function image(source: ImageBlock | ImageElement): HTMLElement {
  const file = 'slack_file' in source ? source.slack_file : { url: source.image_url };
  const url = 'id' in file ? `${location.origin}/files/${file.id}` : file.url;
  return isOwnAddress(url) && url.includes('/files/')
    ? h('img', { src: withToken(url), alt: source.alt_text })
    : h('span', { class: 'remote-image', title: `Not loaded: ${url}` }, `🖼 ${source.alt_text}`);
}

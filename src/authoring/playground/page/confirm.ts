import type { ConfirmationDialog } from '@slack/types';
import { h } from './dom.js';
import { textObject } from './mrkdwn.js';

export function confirmed({
  title,
  text,
  confirm,
  deny,
  style,
}: ConfirmationDialog): Promise<boolean> {
  const heading = title?.text ?? 'Are you sure?';
  const answer = (value: string, look: string, label: string): HTMLElement =>
    h('button', { class: `button ${look}`, onclick: () => dialog.close(value) }, label);
  const dialog = h(
    'dialog',
    { role: 'alertdialog', 'aria-label': heading },
    h('header', { class: 'pane-header' }, h('h2', {}, heading)),
    h('div', { class: 'blocks' }, h('div', { class: 'text' }, textObject(text))),
    h(
      'footer',
      {},
      answer('no', '', deny?.text ?? 'Cancel'),
      answer('yes', style ?? 'primary', confirm?.text ?? 'Okay'),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    });
  });
}

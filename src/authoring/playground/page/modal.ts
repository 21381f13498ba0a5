import type { KnownBlock } from '@slack/types';
import type { Entries } from '../stand-in/protocol.js';
import { renderBlock, type OnAction } from './blocks.js';
import { byId, h, reconcile } from './dom.js';
import { read, write } from './fields.js';
import { textObject } from './mrkdwn.js';
import { act, snapshot } from './session.js';

const dialog = byId<HTMLDialogElement>('modal');
const body = byId('modal-blocks');
const submit = byId<HTMLButtonElement>('modal-submit');

/** Entered values, by view, block and action id. As in Slack, they survive a view's update. */
const entered: Entries = {};
let shownViewId: string | undefined;

byId('modal-form').addEventListener('submit', (event) => {
  event.preventDefault();
  submit.disabled = true;
  void act({ type: 'submit', typed: typed() }).finally(() => (submit.disabled = false));
});
byId('modal-close').addEventListener('click', () => void act({ type: 'close_modal', all: false }));
byId('modal-dismiss').addEventListener('click', () => void act({ type: 'close_modal', all: true }));
dialog.addEventListener('cancel', (event) => {
  event.preventDefault();
  void act({ type: 'close_modal', all: true });
});

export function showModal(): void {
  const top = snapshot.modals.at(-1);
  const isNewView = top?.view.id !== shownViewId;
  shownViewId = top?.view.id;
  if (!top) return dialog.close();

  const { view, errors } = top;
  reconcile(byId('modal-title'), [view.title], (title) => h('span', {}, textObject(title)));
  byId('modal-close').textContent =
    view.close?.text ?? (snapshot.modals.length > 1 ? 'Back' : 'Cancel');
  submit.textContent = view.submit?.text ?? '';
  submit.hidden = !view.submit;
  reconcile(
    body,
    view.blocks.map((block) => ({ viewId: view.id, block })),
    ({ viewId, block }) => renderWithEntries(viewId, block),
  );
  showErrors(errors);
  if (!dialog.open) dialog.showModal();
  if (isNewView) body.querySelector<HTMLElement>('input, select, textarea')?.focus();
}

function showErrors(errors: Record<string, string>): void {
  const fields = inputs().map((input) => ({ ...input, problem: errors[input.blockId] ?? '' }));
  const firstNew = fields.find(({ error, problem }) => problem && problem !== error.textContent);
  for (const { control, error, problem } of fields) {
    error.textContent = problem;
    control.ariaInvalid = String(Boolean(problem));
  }
  firstNew?.control.scrollIntoView({ block: 'center' });
}

function renderWithEntries(viewId: string, block: KnownBlock): HTMLElement {
  const use: OnAction = (control, entry) =>
    act({ type: 'use', surface: { viewId }, control, entry, typed: typed() });
  const element = renderBlock(block, use);
  const control = element.querySelector('.control');
  if (block.type === 'input' && control) {
    const key = JSON.stringify([viewId, block.block_id, block.element.action_id]);
    if (entered[key] !== undefined) write(control, entered[key]);
    control.addEventListener('input', () => (entered[key] = read(control)));
  }
  return element;
}

function inputs(): { blockId: string; control: Element; error: Element }[] {
  return [...body.querySelectorAll<HTMLElement>('.input')].flatMap((block) => {
    const [control, error] = [block.querySelector('.control'), block.querySelector('.error')];
    return control && error ? { blockId: block.dataset.blockId ?? '', control, error } : [];
  });
}

function typed(): Entries {
  return Object.fromEntries(inputs().map(({ blockId, control }) => [blockId, read(control)]));
}

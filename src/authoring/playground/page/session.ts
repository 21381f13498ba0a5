import type { PageAction, Snapshot } from '../stand-in/protocol.js';
import { h } from './dom.js';
import { withToken } from './token.js';

const TOAST_MS = 6000;

/** Everything that the acting user can see. Nothing is drawn before the first snapshot arrives. */
export let snapshot: Snapshot;
export let online = false;
/** When this tab last did something that may start a run, and the newest message at that moment. */
export let lastRequest: { at: number; afterTs: string } | undefined;

let stream: EventSource | undefined;

export function watchAs(userId: string, onChange: () => void): void {
  stream?.close();
  forgetRequest();
  stream = new EventSource(withToken(`/snapshots/${encodeURIComponent(userId)}`));
  stream.addEventListener('message', (event: MessageEvent<string>) => {
    snapshot = JSON.parse(event.data) as Snapshot;
    online = true;
    onChange();
  });
  stream.addEventListener('error', () => {
    if (!online) return;
    online = false;
    onChange();
  });
}

export function forgetRequest(): void {
  lastRequest = undefined;
}

/** Sends an action, and resolves to whether it worked. A failure is shown as a toast. */
export async function act(action: PageAction): Promise<boolean> {
  if (['command', 'submit', 'use'].includes(action.type)) {
    lastRequest = { at: Date.now(), afterTs: snapshot.messages.at(-1)?.ts ?? '' };
  }
  const { error } = await fetch(withToken(`/actions/${encodeURIComponent(snapshot.me)}`), {
    method: 'POST',
    body: JSON.stringify(action),
  }).then(
    (response) => response.json() as Promise<{ error?: string }>,
    () => ({ error: 'The playground has stopped. Start it again, and open its new address.' }),
  );
  if (error) toast(error);
  return !error;
}

export function toast(text: string): void {
  // A popover is the only thing that shows above an open dialog.
  const element = h('div', { class: 'toast', role: 'alert', popover: 'manual' }, text);
  (document.querySelector('dialog[open]') ?? document.body).append(element);
  element.showPopover();
  setTimeout(() => element.remove(), TOAST_MS);
}

export function nameOf(userId: string): string {
  if (userId === snapshot.bot.id) return snapshot.bot.name;
  const user = snapshot.users.find(({ id }) => id === userId);
  return user?.realName ?? user?.name ?? userId;
}

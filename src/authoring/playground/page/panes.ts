// The open conversation or App Home, and the thread beside it.
import type { Conversation, Message } from '../stand-in/protocol.js';
import { renderBlock } from './blocks.js';
import { Composer } from './composer.js';
import { byId, h, reconcile } from './dom.js';
import { renderMessage } from './message.js';
import { currentConversation, isReply, route, type Route } from './route.js';
import { act, snapshot, toast } from './session.js';

const mentions = (): string[] => [snapshot.bot.name, ...snapshot.users.map(({ name }) => name)];
const composer = new Composer({
  label: 'Message',
  commands: () => snapshot.commands,
  mentions,
  send: (text) => act({ type: text.startsWith('/') ? 'command' : 'say', text, channel: route.id }),
});
const replyComposer = new Composer({
  label: 'Reply',
  commands: () => [],
  mentions,
  async send(text) {
    if (!text.startsWith('/'))
      return act({ type: 'say', text, channel: route.id, thread: route.thread });
    toast("As in Slack, an app's commands do not work in threads. Use the channel's message box.");
    return false;
  },
});
replyComposer.input.placeholder = 'Reply…';
byId('channel-composer').append(composer.element);
byId('thread-composer').append(replyComposer.element);

export function showPanes(go: (route: Route) => void): void {
  const conversation = currentConversation();
  byId('home').hidden = Boolean(conversation);
  byId('channel').hidden = byId('channel-composer').hidden = !conversation;
  if (conversation) showConversation(conversation, go);
  else showHome();
  showThread();
}

function showConversation(conversation: Conversation, go: (route: Route) => void): void {
  const { id, kind, name, topic, extShared } = conversation;
  const title = kind === 'im' ? name : `#${name}`;
  showHeader(
    title,
    [extShared && 'Shared with another organisation', topic].filter(Boolean).join(' · '),
  );
  composer.input.placeholder = `Message ${title}`;
  const messages = snapshot.messages.filter(
    (message) =>
      message.channel === id && (!isReply(message) || message.subtype === 'thread_broadcast'),
  );
  if (messages.length === 0) return reconcile(byId('messages'), [title], welcome);
  reconcile(byId('messages'), perViewer(messages), ({ message }) =>
    renderMessage(message, () => go({ id, thread: message.thread_ts ?? message.ts })),
  );
}

/** Adds the viewer to each item, so that switching user redraws the highlighted mentions. */
function perViewer(messages: Message[]): { message: Message; viewer: string }[] {
  return messages.map((message) => ({ message, viewer: snapshot.me }));
}

function showThread(): void {
  const messages = snapshot.messages.filter(({ ts, thread_ts = ts }) => thread_ts === route.thread);
  byId('thread').hidden = messages.length === 0;
  reconcile(byId('replies'), perViewer(messages), ({ message }) => renderMessage(message));
}

function showHome(): void {
  showHeader(snapshot.bot.name, 'App Home');
  if (!snapshot.home) {
    const notice = 'The app has not published a Home tab for you yet.';
    return reconcile(byId('home'), [notice], (text) => h('p', { class: 'context' }, text));
  }
  const { id, blocks } = snapshot.home;
  reconcile(
    byId('home'),
    blocks.map((block) => ({ viewId: id, block })),
    ({ viewId, block }) =>
      renderBlock(block, (control, entry) =>
        act({ type: 'use', surface: { viewId }, control, entry }),
      ),
  );
}

function showHeader(title: string, topic: string): void {
  byId('title').textContent = title;
  byId('topic').textContent = topic;
}

function welcome(title: string): HTMLElement {
  return h(
    'div',
    { class: 'welcome' },
    h('h2', {}, `Nothing in ${title} yet`),
    h('p', {}, 'Type ', h('code', {}, '/'), ' below, or start with one of these commands.'),
    h(
      'div',
      {},
      snapshot.commands.map((command) =>
        h(
          'button',
          { onclick: () => composer.start(command) },
          h('strong', {}, command.command),
          h('small', {}, command.description),
        ),
      ),
    ),
  );
}

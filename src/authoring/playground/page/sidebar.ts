import type { Fault, UserSpec } from '../stand-in/protocol.js';
import { byId, h, reconcile } from './dom.js';
import { avatar } from './message.js';
import { route, unreadIn, type Route } from './route.js';
import { act, nameOf, online, snapshot } from './session.js';

interface Item {
  id: string;
  icon: string;
  name: string;
  unread: number;
  current: boolean;
}

const FAULTS: { label: string; fault: Fault | null }[] = [
  { label: 'Slack is healthy', fault: null },
  { label: 'Rate limited (429)', fault: { kind: 'rate_limit', retryAfterSeconds: 3 } },
  { label: 'Outage (503)', fault: { kind: 'outage' } },
];
const ICONS = { public: '#', private: '🔒', im: '@', mpim: '👥' };

const faultChoices = FAULTS.map(({ label, fault }) => {
  const radio = h('input', {
    type: 'radio',
    name: 'fault',
    onchange: () => void act({ type: 'set_fault', fault }),
  });
  byId('fault-choices').append(h('label', {}, radio, label));
  return { radio, kind: fault?.kind };
});

export function showSidebar(go: (route: Route) => void): void {
  showNavigation(go);
  showSampleAlerts(go);
  showHealth();
  const picker = byId<HTMLSelectElement>('user');
  reconcile(
    picker,
    snapshot.users.filter((user) => !user.deactivated),
    (user) => h('option', { value: user.id }, describe(user)),
  );
  if (document.activeElement !== picker) picker.value = snapshot.me;
  reconcile(byId('my-avatar'), [snapshot.me], (id) => avatar(id, nameOf(id)));
}

function showNavigation(go: (route: Route) => void): void {
  const items = (inDm: boolean): Item[] =>
    snapshot.conversations
      .filter(({ kind }) => (kind === 'im') === inDm)
      .map((conversation) => {
        const { id, kind, name } = conversation;
        return {
          id,
          icon: ICONS[kind],
          name,
          unread: unreadIn(conversation),
          current: id === route.id,
        };
      });
  const home = { id: 'home', icon: '⌂', name: 'App Home', unread: 0, current: route.id === 'home' };
  const entries = [
    'Channels',
    ...items(false),
    'App',
    ...items(true),
    ...(snapshot.bot.hasHome ? [home] : []),
  ];
  reconcile(byId('places'), entries, (entry) =>
    typeof entry === 'string'
      ? h('h2', {}, entry)
      : h(
          'button',
          {
            class: entry.unread ? 'unread' : undefined,
            'aria-current': entry.current && 'page',
            onclick: () => go({ id: entry.id }),
          },
          h('span', { class: 'glyph', 'aria-hidden': 'true' }, entry.icon),
          entry.name,
          entry.unread > 0 &&
            h(
              'span',
              { class: 'badge', 'aria-label': `${entry.unread} unread` },
              String(entry.unread),
            ),
        ),
  );
}

function showSampleAlerts(go: (route: Route) => void): void {
  byId('alerts').hidden = snapshot.sampleAlerts.length === 0;
  reconcile(byId('alert-choices'), snapshot.sampleAlerts, ({ label, channel }) => {
    const post = (): void => {
      if (channel) go({ id: channel });
      void act({ type: 'post_sample_alert', label });
    };
    return h('button', { onclick: post }, label);
  });
}

function showHealth(): void {
  const kind = snapshot.faults[0]?.kind;
  for (const choice of faultChoices) choice.radio.checked = choice.kind === kind;
  const trouble =
    connectionProblem() ?? FAULTS.find(({ fault }) => fault && fault.kind === kind)?.label;
  byId('connection').textContent = trouble ?? 'Bot connected';
  byId('connection').classList.toggle('trouble', trouble !== undefined);
  byId('refusals').hidden = snapshot.refusals.length === 0;
  reconcile(byId('refusal-list'), [...new Set(snapshot.refusals)], (refusal) =>
    h('li', {}, refusal),
  );
}

function connectionProblem(): string | undefined {
  if (!online) return 'Playground stopped';
  return snapshot.bot.connected ? undefined : 'Bot not connected';
}

function describe({ id, title, guest, otherTeam }: UserSpec): string {
  const standing = otherTeam ? 'Another workspace' : guest && 'Guest';
  return [nameOf(id), title ?? standing].filter(Boolean).join(' · ');
}

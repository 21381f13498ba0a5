import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { json } from 'node:stream/consumers';
import { SkillrailError } from '../../../../core/errors.js';
import type { Message, PageAction, Snapshot, SurfaceId, View } from '../protocol.js';
import { latestRefusals, postAsBot, type StandInState } from '../state.js';
import { UserDriver } from '../user-driver.js';
import { BOT_USER_ID } from '../workspace.js';
import { sendJson } from './http.js';

/** The browser needs the compiled page, also when this file runs from `src`. */
const PAGE_FOLDER = new URL('../../../../../dist/authoring/playground/page/', import.meta.url);
const ASSET_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};
const PAGE_POLICY =
  "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const COALESCE_MS = 25;

export async function sendAsset(
  name: string,
  token: string,
  response: ServerResponse,
): Promise<void> {
  const type = ASSET_TYPES[extname(name)];
  const path =
    name === 'marked.js'
      ? createRequire(import.meta.url).resolve('marked')
      : new URL(name, PAGE_FOLDER);
  const content =
    type && /^[\w.-]+$/.test(name) && (await readFile(path, 'utf8').catch(() => undefined));
  if (!content)
    throw new SkillrailError(
      'not_found',
      `The page has no ${name}. In a checkout, run "npm run build".`,
    );
  response.writeHead(200, {
    'content-type': `${type}; charset=utf-8`,
    'content-security-policy': PAGE_POLICY,
  });
  response.end(name === 'index.html' ? content.replaceAll('"/page/', `"/page/${token}/`) : content);
}

/** Sends a file as a download, so that uploaded HTML never runs in the page's origin. */
export function sendFile({ files }: StandInState, id: string, response: ServerResponse): void {
  const file = files.find(id);
  if (!file) throw new SkillrailError('not_found', `There is no file ${id}.`);
  response.writeHead(200, {
    'content-type': file.mimetype,
    'content-disposition': 'attachment',
    'content-security-policy': 'sandbox',
  });
  response.end(file.content);
}

/** Streams what one person sees. An unknown id, say from an earlier playground, gets the first user. */
export function streamSnapshots(
  state: StandInState,
  userId: string,
  response: ServerResponse,
): void {
  const { users } = state.workspace;
  const user = new UserDriver(
    state,
    (users.find(({ id }) => id === userId) ?? users[0])?.id ?? userId,
  );
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => {
    timer = undefined;
    response.write(`data: ${JSON.stringify(snapshotFor(user, state))}\n\n`);
  };
  const stopListening = state.workspace.onChange(() => (timer ??= setTimeout(send, COALESCE_MS)));
  response.on('close', () => {
    stopListening();
    clearTimeout(timer);
  });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send();
}

export async function act(
  state: StandInState,
  userId: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  await perform((await json(request)) as PageAction, new UserDriver(state, userId), state);
  sendJson(response, 200, { ok: true });
}

async function perform(
  action: PageAction,
  user: UserDriver,
  state: StandInState,
): Promise<unknown> {
  switch (action.type) {
    case 'command':
      return user.command(action.text, action.channel);
    case 'say':
      return user.say(
        action.text,
        action.channel,
        action.thread ? { ts: action.thread } : undefined,
      );
    case 'use':
      if (action.typed) user.fill(action.typed);
      return user.choose(surfaceOf(action.surface, user, state), action.control, action.entry);
    case 'shortcut':
      return user.useShortcut(state.messages.find(action.channel, action.ts), action.name);
    case 'submit':
      return user.submit(action.typed);
    case 'close_modal':
      return user.closeModal({ all: action.all });
    case 'open_home':
      return user.openHome();
    case 'post_sample_alert':
      return state.sampleAlerts
        .filter(({ label }) => label === action.label)
        .map(({ channel, post }) => postAsBot(state, channel, post));
    case 'set_fault':
      state.faults.clear();
      if (action.fault) state.faults.inject(action.fault);
      return state.workspace.changed();
    default:
      throw new SkillrailError('invalid_input', 'The playground does not know that action.');
  }
}

function surfaceOf(
  id: SurfaceId,
  user: UserDriver,
  { messages }: StandInState,
): Message | View | undefined {
  if ('ts' in id) return messages.find(id.channel, id.ts);
  return [user.modal(), user.home()].find((view) => view?.id === id.viewId);
}

function snapshotFor(user: UserDriver, state: StandInState): Snapshot {
  const { workspace, socket, views, faults } = state;
  const { features } = workspace.manifest;
  return {
    me: user.id,
    bot: {
      id: BOT_USER_ID,
      name: workspace.botName,
      connected: socket.connected,
      hasHome: features?.app_home?.home_tab_enabled ?? false,
    },
    users: workspace.users,
    groups: workspace.groups,
    commands: features?.slash_commands ?? [],
    shortcuts: user.shortcuts().map(({ name }) => name),
    conversations: user.conversations(),
    messages: user.everything(),
    home: user.home(),
    modals: [...views.stackOf(user.id)],
    sampleAlerts: state.sampleAlerts.map(({ label, channel }) => ({
      label,
      channel: workspace.find(channel)?.id,
    })),
    faults: faults.active,
    refusals: latestRefusals(state),
  };
}

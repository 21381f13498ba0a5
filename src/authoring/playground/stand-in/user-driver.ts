import { SkillrailError } from '../../../core/errors.js';
import { didYouMean, listOf } from '../../../core/wording.js';
import { controlsOf, type Control } from './controls.js';
import type { StoredFile } from './files.js';
import { Interactions } from './interactions.js';
import { isReply, showsInChannel } from './messages.js';
import type {
  ControlId,
  Conversation,
  Entries,
  Entry,
  Home,
  Message,
  Modal,
  Shortcut,
  UserSpec,
  View,
} from './protocol.js';
import type { StandInState } from './state.js';
import { escapeText } from './text.js';
import type { OpenModal } from './views.js';
import { BOT_USER_ID } from './workspace.js';

/**
 * Acts as one person. An action resolves once the app acknowledges it; use `until` to wait for its
 * effects. A channel is an id, a name, or `dm` for the DM with the bot.
 */
export class UserDriver {
  readonly id: string;
  readonly #state: StandInState;
  readonly #user: UserSpec;
  readonly #interactions: Interactions;

  constructor(state: StandInState, userId: string) {
    this.id = userId;
    this.#state = state;
    this.#user = state.workspace.user(userId);
    this.#interactions = new Interactions(state, this.#user);
  }

  /** Types `/name arguments`, in this person's first channel by default. Failures show as ephemerals. */
  async command(line: string, channel?: string): Promise<void> {
    const conversation = this.#conversation(channel);
    const [, name = '', text = ''] = /^(\S*)\s*(.*)$/s.exec(line.trim()) ?? [];
    const commands = this.#user.otherTeam
      ? []
      : (this.#state.workspace.manifest.features?.slash_commands ?? []);
    const known = commands.find(({ command }) => command === name);
    if (!known) {
      const suggestion =
        didYouMean(
          name,
          commands.map(({ command }) => command),
        ) ?? '';
      return this.#interactions.notify(
        conversation,
        escapeText(`${name} is not a valid command. ${suggestion}`.trim()),
      );
    }
    const escaped = escapeText(text);
    await this.#interactions.command(
      name,
      known.should_escape ? this.#linkNames(escaped) : escaped,
      conversation,
    );
  }

  say(text: string, channel?: string, thread?: Pick<Message, 'ts'>): Message {
    const conversation = this.#conversation(channel);
    const tabs = this.#state.workspace.manifest.features?.app_home;
    if (
      conversation.kind === 'im' &&
      (!tabs?.messages_tab_enabled || tabs.messages_tab_read_only_enabled)
    ) {
      throw new SkillrailError('denied', 'Sending messages to this app has been turned off.');
    }
    return this.#state.messages.post(conversation, {
      user: this.id,
      text: this.#linkNames(escapeText(text)),
      thread_ts: thread?.ts,
    });
  }

  /** The app's entries in a message's menu. People from another workspace have none. */
  shortcuts(): Shortcut[] {
    const { manifest, scopes } = this.#state.workspace;
    if (this.#user.otherTeam || !scopes.includes('commands')) return [];
    return manifest.features?.shortcuts?.filter(({ type }) => type === 'message') ?? [];
  }

  async useShortcut(message: Message | undefined, name: string): Promise<void> {
    const shortcut = this.shortcuts().find((each) => each.name === name);
    if (!shortcut || !message || message.visibleTo || !this.#canSee(message)) {
      throw new SkillrailError('not_found', `${this.#user.name} has no "${name}" on that message.`);
    }
    await this.#interactions.shortcut(shortcut, message);
  }

  /**
   * Presses a button by its label or action id, and accepts any confirmation. An old copy of a
   * message still works, as on a stale screen.
   */
  async click(surface: Message | View | undefined, button: string | ControlId): Promise<void> {
    await this.choose(surface, button, null);
  }

  /**
   * Uses a menu or a field. A modal's field is sent to the app only if it has `dispatch_action`.
   */
  async choose(
    surface: Message | View | undefined,
    control: string | ControlId,
    entry: Entry,
  ): Promise<void> {
    if (!surface || (surface.type === 'message' && !this.#canSee(surface))) {
      throw new SkillrailError('not_found', `${this.#user.name} cannot see that message or view.`);
    }
    await this.#interactions.use(surface, findControl(surface, control), entry);
  }

  /** Types into the top modal without telling the app. */
  fill(entries: Entries): void {
    const { view } = this.#topModal();
    for (const [field, entry] of Object.entries(entries))
      this.#interactions.enter(view, findControl(view, field), entry);
  }

  /** Submits the top modal. Resolves to the errors on its fields, by label: `{}` when it went through. */
  async submit(entries: Entries = {}): Promise<Record<string, string>> {
    this.fill(entries);
    const modal = this.#topModal();
    await this.#interactions.submit(modal);
    return Object.fromEntries(
      Object.entries(modal.errors).map(([blockId, error]) => [
        findControl(modal.view, blockId).label,
        error,
      ]),
    );
  }

  async closeModal({ all = false } = {}): Promise<void> {
    await this.#interactions.close(this.#topModal(), all);
  }

  async openHome(): Promise<void> {
    const { workspace, socket, messages } = this.#state;
    if (!workspace.subscribesTo('app_home_opened')) return;
    await socket.emit({
      type: 'app_home_opened',
      tab: 'home',
      user: this.id,
      channel: workspace.dmOf(this.id).id,
      view: this.home(),
      event_ts: messages.newTs(),
    });
  }

  modal(): Modal | undefined {
    return this.#state.views.stackOf(this.id).at(-1)?.view;
  }

  home(): Home | undefined {
    return this.#state.views.homeOf(this.id);
  }

  conversations(): Conversation[] {
    return this.#state.workspace.conversations.filter(({ members }) => members.includes(this.id));
  }

  /** Every message that this person can see, anywhere, replies and ephemerals included. Oldest first. */
  everything(): Message[] {
    return this.#state.messages.all().filter((message) => this.#canSee(message));
  }

  /** A channel's own messages: no thread replies, no ephemerals. */
  messages(channel?: string): Message[] {
    return this.#state.messages.history(this.#conversation(channel).id).filter(showsInChannel);
  }

  dm(): Message[] {
    return this.messages('dm');
  }

  /** The replies under a message. */
  thread(parent: Pick<Message, 'ts'> | undefined): Message[] {
    return this.everything().filter(
      (message) => isReply(message) && message.thread_ts === parent?.ts && !message.visibleTo,
    );
  }

  ephemerals(): Message[] {
    return this.everything().filter((message) => message.visibleTo);
  }

  /** The files that were shared where this person can see them, with their bytes. */
  files(): StoredFile[] {
    return this.everything()
      .flatMap((message) => message.files ?? [])
      .flatMap(({ id }) => this.#state.files.find(id) ?? []);
  }

  #canSee({ channel, visibleTo = this.id }: Message): boolean {
    return (
      visibleTo === this.id &&
      this.#state.workspace.find(channel)?.members.includes(this.id) === true
    );
  }

  #conversation(reference: string | undefined): Conversation {
    const { workspace } = this.#state;
    if (reference === 'dm') return workspace.dmOf(this.id);
    const found = reference === undefined ? this.conversations()[0] : workspace.find(reference);
    if (found?.members.includes(this.id)) return found;
    throw new SkillrailError(
      'not_found',
      `${this.#user.name} is not in a channel called "${reference}".`,
    );
  }

  #topModal(): OpenModal {
    const modal = this.#state.views.stackOf(this.id).at(-1);
    if (modal) return modal;
    throw new SkillrailError('not_found', `${this.#user.name} has no modal open.`);
  }

  /** Links `@name`, `#channel` and URLs, as Slack's composer does. */
  #linkNames(text: string): string {
    const { workspace } = this.#state;
    return text.replaceAll(/https?:\/\/\S+|(?<![\w&])[@#][\w.-]*\w/g, (word) => {
      const name = word.slice(1);
      if (word.startsWith('http')) return `<${word}>`;
      if (/^@(here|channel|everyone)$/.test(word)) return `<!${name}>`;
      if (word.toLowerCase() === `@${workspace.botName.toLowerCase()}`) return `<@${BOT_USER_ID}>`;
      const named = word.startsWith('#')
        ? workspace.find(word)
        : workspace.users.find((user) => user.name === name);
      return named ? `<${word.charAt(0)}${named.id}|${name}>` : word;
    });
  }
}

function findControl(surface: Message | View, wanted: string | ControlId): Control {
  const attachments = surface.type === 'message' ? (surface.attachments ?? []) : [];
  const controls = [surface, ...attachments].flatMap(({ blocks = [] }) => controlsOf(blocks));
  const found =
    typeof wanted === 'string'
      ? (controls.find(({ label }) => label === wanted) ??
        controls.find(({ blockId }) => blockId === wanted) ??
        controls.find(({ actionId }) => actionId === wanted))
      : controls.find(
          ({ blockId, actionId }) => blockId === wanted.blockId && actionId === wanted.actionId,
        );
  if (found) return found;
  const name = typeof wanted === 'string' ? wanted : wanted.actionId;
  const labels = listOf(controls.map(({ label, actionId }) => `"${label || actionId}"`));
  throw new SkillrailError(
    'not_found',
    `This ${surface.type} has no "${name}". It has ${labels || 'no controls'}.`,
  );
}

import { SkillrailError } from '../../../core/errors.js';
import { isObject, type JsonObject } from '../../../core/json.js';
import { Args } from './args.js';
import { controlsOf, type Control } from './controls.js';
import { problemWith, stateOf } from './fields.js';
import type {
  ControlId,
  Conversation,
  Entry,
  Message,
  Shortcut,
  UserSpec,
  View,
} from './protocol.js';
import { Refusal, refuse } from './refusal.js';
import type { StandInState } from './state.js';
import type { OpenModal } from './views.js';
import { APP_ID, BOT_ID, TEAM, teamOf } from './workspace.js';

const SLACKBOT = { user: 'USLACKBOT', username: 'Slackbot' };
const FAILURES = {
  dispatch_failed: 'the app is not connected (dispatch_failed)',
  operation_timeout: 'the app did not respond within 3 seconds (operation_timeout)',
};

/** Tells the app what one person did, in Slack's payloads, and applies its acknowledgements. */
export class Interactions {
  readonly #state: StandInState;
  readonly #user: UserSpec;

  constructor(state: StandInState, user: UserSpec) {
    this.#state = state;
    this.#user = user;
  }

  async command(command: string, text: string, conversation: Conversation): Promise<void> {
    const { socket, views, responseUrls } = this.#state;
    const origin = { userId: this.#user.id, conversation };
    const delivery = await socket.send('slash_commands', {
      command,
      text,
      team_id: TEAM.id,
      team_domain: TEAM.domain,
      api_app_id: APP_ID,
      channel_id: conversation.id,
      channel_name: nameInPayloads(conversation),
      user_id: this.#user.id,
      user_name: this.#user.name,
      is_enterprise_install: 'false',
      trigger_id: views.issueTrigger(this.#user.id),
      response_url: responseUrls.issue(origin),
    });
    if (!delivery.acknowledged) {
      return this.notify(conversation, `${command} failed because ${FAILURES[delivery.error]}.`);
    }
    const { reply } = delivery;
    if (!reply.text && !reply.blocks && !reply.attachments) return;
    const refusal = this.#apply(reply, () => responseUrls.respond(origin, new Args(reply)));
    if (refusal) this.notify(conversation, `${command} failed with the error "${refusal.error}".`);
  }

  async shortcut({ callback_id }: Shortcut, { channel, ...message }: Message): Promise<void> {
    const { workspace, messages, responseUrls } = this.#state;
    const conversation = workspace.conversation(channel);
    await this.#send({
      type: 'message_action',
      callback_id,
      channel: { id: channel, name: nameInPayloads(conversation) },
      message,
      message_ts: message.ts,
      action_ts: messages.newTs(),
      response_url: responseUrls.issue({ userId: this.#user.id, conversation }),
    });
  }

  /** Posts an ephemeral Slackbot message to this person. */
  notify(conversation: Conversation, text: string): void {
    this.#state.messages.post(conversation, { ...SLACKBOT, text, visibleTo: this.#user.id });
  }

  enter(view: View, control: Control, entry: Entry): void {
    this.#state.views.enteredIn(view.id).set(keyOf(control), entry);
  }

  async use(surface: Message | View, control: Control, entry: Entry): Promise<void> {
    const { workspace, messages } = this.#state;
    const { block, element, blockId, actionId } = control;
    const content =
      element.type === 'button'
        ? { type: 'button', text: element.text, value: element.value, style: element.style }
        : stateOf(control, entry, workspace);
    if (surface.type !== 'message') this.enter(surface, control, entry);
    if (block.type === 'input' && !block.dispatch_action) return;
    await this.#send({
      type: 'block_actions',
      ...(surface.type === 'message'
        ? this.#inMessage(surface)
        : { container: { type: 'view', view_id: surface.id }, view: this.#withState(surface) }),
      actions: [
        { ...content, block_id: blockId, action_id: actionId, action_ts: messages.newTs() },
      ],
    });
  }

  /** Leaves the modal open, with `errors` set, if Slack's form or the app rejects a field. */
  async submit(modal: OpenModal): Promise<void> {
    const { workspace, views } = this.#state;
    const { view } = modal;
    const entered = views.enteredIn(view.id);
    modal.errors = {};
    for (const control of controlsOf(view.blocks)) {
      const problem = problemWith(control, entered.get(keyOf(control)));
      if (problem) modal.errors[control.blockId] = problem;
    }
    if (Object.keys(modal.errors).length === 0) {
      const reply = await this.#send({
        type: 'view_submission',
        view: this.#withState(view),
        response_urls: [],
      });
      const refusal = this.#apply(reply, () => this.#applyResponseAction(modal, reply));
      if (refusal)
        throw new SkillrailError(
          'failed',
          `Slack would refuse the app's answer: ${refusal.message}.`,
        );
    }
    workspace.changed();
  }

  async close({ view }: OpenModal, all: boolean): Promise<void> {
    const cleared = all || view.clear_on_close === true;
    this.#state.views.close(this.#user.id, cleared ? undefined : view.id);
    if (view.notify_on_close)
      await this.#send({ type: 'view_closed', view: this.#withState(view), is_cleared: cleared });
  }

  #applyResponseAction(modal: OpenModal, { response_action, view, errors }: JsonObject): void {
    const { views } = this.#state;
    if (response_action === undefined) views.close(this.#user.id, modal.view.id);
    else if (response_action === 'clear') views.close(this.#user.id);
    else if (response_action === 'update') views.update(modal.view.id, view);
    else if (response_action === 'push') views.push(this.#user.id, view);
    else if (response_action === 'errors' && isObject(errors)) {
      for (const [blockId, problem] of Object.entries(errors)) {
        const isField = modal.view.blocks.some(
          (block) => block.type === 'input' && block.block_id === blockId,
        );
        if (!isField || typeof problem !== 'string')
          refuse(
            'invalid_arguments',
            `errors must give text for an input block, unlike "${blockId}"`,
          );
        modal.errors[blockId] = problem;
      }
    } else refuse('invalid_arguments', 'unknown response_action');
  }

  /** Applies an acknowledgement. It gets no reply, so a refusal is only recorded in `calls`. */
  #apply(reply: JsonObject, effect: () => void): Refusal | undefined {
    const { workspace, calls } = this.#state;
    try {
      effect();
      return undefined;
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      const { error, details } = refusal;
      calls.push({
        method: 'ack',
        args: new Args(reply).values,
        at: workspace.clock.now(),
        error,
        details,
      });
      workspace.changed();
      return refusal;
    }
  }

  async #send(payload: object): Promise<JsonObject> {
    const { workspace, socket, views } = this.#state;
    if (!workspace.manifest.settings?.interactivity?.is_enabled) {
      throw new SkillrailError(
        'not_configured',
        'The app cannot be clicked: its manifest does not enable interactivity.',
      );
    }
    const { id, name } = this.#user;
    const delivery = await socket.send('interactive', {
      team: TEAM,
      user: { id, name, username: name, team_id: teamOf(this.#user) },
      api_app_id: APP_ID,
      is_enterprise_install: false,
      trigger_id: views.issueTrigger(id),
      ...payload,
    });
    if (delivery.acknowledged) return delivery.reply;
    throw new SkillrailError(
      'unavailable',
      `That did not work, because ${FAILURES[delivery.error]}.`,
    );
  }

  #inMessage(source: Message): object {
    const { workspace, responseUrls } = this.#state;
    const { channel, visibleTo, ...message } = source;
    const conversation = workspace.conversation(channel);
    return {
      container: {
        type: 'message',
        channel_id: channel,
        message_ts: message.ts,
        thread_ts: message.thread_ts,
        is_ephemeral: Boolean(visibleTo),
      },
      channel: { id: channel, name: nameInPayloads(conversation) },
      // Slack does not keep ephemeral messages, so it cannot send one back.
      ...(!visibleTo && { message }),
      response_url: responseUrls.issue({ userId: this.#user.id, conversation, source }),
    };
  }

  #withState(view: View): object {
    const { workspace, views } = this.#state;
    const entered = views.enteredIn(view.id);
    const values: Record<string, object> = {};
    for (const control of controlsOf(view.blocks)) {
      if (control.element.type === 'button' || control.element.type === 'overflow') continue;
      values[control.blockId] = {
        ...values[control.blockId],
        [control.actionId]: stateOf(control, entered.get(keyOf(control)), workspace),
      };
    }
    return {
      callback_id: '',
      private_metadata: '',
      ...view,
      team_id: TEAM.id,
      app_id: APP_ID,
      bot_id: BOT_ID,
      state: { values },
    };
  }
}

function keyOf({ blockId, actionId }: ControlId): string {
  return JSON.stringify([blockId, actionId]);
}

function nameInPayloads({ kind, name }: Conversation): string {
  return { public: name, private: 'privategroup', im: 'directmessage', mpim: name }[kind];
}

import type { App, BlockButtonAction } from '@slack/bolt';
import { settlesWithin } from '../settles-within.js';
import { noticeView } from '../views/form.js';
import { notice } from '../views/text.js';
import { publishHome } from './home.js';
import {
  ACK_WITHIN_MS,
  actorOf,
  wordsFor,
  type ButtonHandler,
  type Click,
  type ListenerContext,
} from './interaction.js';
import { openForm, skillNamed, startRun } from './launch.js';
import { askForReason } from './reasons.js';
import { answerWith, openRequest, showDetails } from './requests.js';
import { runAgain } from './run-again.js';
import { showRequestSources, showSources } from './sources.js';

const handlers: Record<string, ButtonHandler> = {
  async run_skill(context, click, name) {
    if (skillNamed(context, name)?.inputs.length) {
      await click.acknowledge();
      await openForm(context, click, name);
      return undefined;
    }
    await startRun(context, click, name, {});
    return click.isAtHome ? `Started /${name}. Follow it in the Messages tab.` : undefined;
  },

  async cancel_run({ service }, { actor, isOnEphemeral, isAtHome, modalId }, runId) {
    await service.runs.cancel(runId, actor);
    return isOnEphemeral || isAtHome || modalId ? 'The run is being cancelled.' : undefined;
  },

  async follow_up({ service }, { actor, channel, thread }, value) {
    const [runId = '', index] = value.split(' ');
    await service.runs.followUp(runId, Number(index), actor, { channel, thread });
    return undefined;
  },

  async refresh_home(context, click) {
    await click.acknowledge();
    await publishHome(context, click.actor);
    return undefined;
  },

  run_again: runAgain,
  approve_request: answerWith('approve'),
  send_draft: answerWith('send'),
  revise_draft: askForReason('revise'),
  discard_draft: answerWith('discard'),
  retry_request: answerWith('retry'),
  mark_request_done: answerWith('mark_done'),
  reject_request: askForReason('reject'),
  show_request: showDetails,
  show_sources: showSources,
  show_request_sources: showRequestSources,
  open_request: openRequest,
};

export function listenForButtons(app: App, context: ListenerContext): void {
  const all = [handlers, ...context.features.map(({ buttons = {} }) => buttons)];
  for (const [actionId, handle] of all.flatMap((some) => Object.entries(some))) {
    const numbered = new RegExp(`^${actionId}(:\\d+)?$`);
    app.action<BlockButtonAction>(numbered, async ({ action, body, ack, respond }) => {
      const actor = actorOf(body.user.id);
      const thread: unknown = body.message?.thread_ts;
      const modal = body.view?.type === 'modal' ? body.view : undefined;
      const tell = async (text: string): Promise<void> => {
        if (modal) {
          const view = noticeView(modal.title.text, text);
          await context.client.views.update({ view_id: modal.id, view });
        }
        // The only modal with buttons is opened from App Home.
        if (body.view) return publishHome(context, actor, modal ? undefined : text);
        await respond({
          ...notice(text),
          response_type: 'ephemeral',
          replace_original: false,
          ...(typeof thread === 'string' && { thread_ts: thread }),
        });
      };
      let acknowledging: Promise<void> | undefined;
      const click: Click = {
        actor,
        channel: body.channel?.id ?? actor.id,
        thread: typeof thread === 'string' ? thread : body.message?.ts,
        triggerId: body.trigger_id,
        modalId: modal?.id,
        isAtHome: body.view?.type === 'home',
        isOnEphemeral: body.container.is_ephemeral === true,
        acknowledge: () => (acknowledging ??= ack()),
      };

      const answer = handle(context, click, action.value ?? '').catch((error: unknown) =>
        wordsFor(error, context.log),
      );
      // An acknowledged click looks accepted, so the acknowledgement waits until it is saved.
      const isSlow = !(await settlesWithin(context.clock, ACK_WITHIN_MS, answer)) && !acknowledging;
      if (isSlow) {
        const { isSaved, words } = await context.pending.standing(body.trigger_id);
        await Promise.allSettled([isSaved && click.acknowledge(), tell(words)]);
      }
      const text = await answer;
      await Promise.allSettled([click.acknowledge()]);
      if (text) await tell(text);
      else if (isSlow) await Promise.allSettled([tell('Accepted.')]);
    });
  }
}

import type { App, BlockButtonAction } from '@slack/bolt';
import { notice, type ActionId } from '../views/text.js';
import { publishHome } from './home.js';
import { ACK_WITHIN_MS, actorOf, settlesWithin, wordsFor } from './interaction.js';
import type { Interaction, ListenerContext } from './interaction.js';
import { openForm, skillNamed, startRun } from './launch.js';

/** Acts as whoever clicked, since Slack lets anyone who sees a button. Gives what to tell them. */
type Handler = (
  context: ListenerContext,
  interaction: Interaction,
  value: string,
) => Promise<string | undefined>;

const handlers: Record<ActionId, Handler> = {
  async run_skill(context, interaction, name) {
    if (skillNamed(context, name)?.inputs.length) {
      await openForm(context, interaction, name);
      return undefined;
    }
    await startRun(context, interaction, name, {});
    const isFromHome = interaction.channel === interaction.actor.id;
    return isFromHome ? `Started /${name}. Follow it in the Messages tab.` : undefined;
  },

  async run_again({ service }, { actor, channel, triggerId }, runId) {
    const { skill, inputs, dryRun, conversation = { channel } } = await service.runs.view(runId);
    const dedupeKey = `slack:${triggerId}`;
    await service.runs.start({ skill: skill.name, inputs, dryRun, actor, dedupeKey, conversation });
    return `Started /${skill.name} again, in a thread of its own.`;
  },

  async cancel_run({ service }, { actor }, runId) {
    await service.runs.cancel(runId, actor);
    return undefined;
  },
};

export function listenForButtons(app: App, context: ListenerContext): void {
  for (const [actionId, handle] of Object.entries(handlers)) {
    app.action<BlockButtonAction>(actionId, async ({ action, body, ack, respond }) => {
      const actor = actorOf(body.user.id);
      const channel = body.channel?.id ?? actor.id;
      const answer = handle(
        context,
        { actor, channel, triggerId: body.trigger_id },
        action.value ?? '',
      ).catch((error: unknown) => wordsFor(error, context.log));
      await settlesWithin(context.clock, ACK_WITHIN_MS, answer);
      await ack();

      const text = await answer;
      if (!text) return;
      if (body.view?.type === 'home') return publishHome(context, actor, text);
      const thread: unknown = body.message?.thread_ts;
      await respond({
        ...notice(text),
        response_type: 'ephemeral',
        replace_original: false,
        ...(typeof thread === 'string' && { thread_ts: thread }),
      });
    });
  }
}

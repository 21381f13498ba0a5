import type { App, ViewSubmitAction } from '@slack/bolt';
import { pausedName } from '../../core/pause.js';
import { publishHome } from '../../slack/listeners/home.js';
import {
  actorOf,
  wordsFor,
  type ListenerContext,
  type SlackFeature,
} from '../../slack/listeners/interaction.js';
import { answerSubmission, openModal } from '../../slack/listeners/modal.js';
import { noticeView } from '../../slack/views/form.js';
import { ALL_SKILLS } from '../../store/runs/pause-store.js';
import type { Pauses } from './pauses.js';
import { PAUSE_FORM, pauseForm, pausesSection } from './views.js';

export function pausesInSlack(pauses: Pauses): SlackFeature {
  return {
    home: pausesSection(pauses),
    buttons: {
      async pause_skill(context, click) {
        await click.acknowledge();
        await openModal(context, click, 'Pause', pauses.pausable(click.actor).then(pauseForm));
        return undefined;
      },
      async resume_skill(_context, { actor }, value) {
        await pauses.resume(skillOf(value), actor);
        return `Resumed ${pausedName(skillOf(value))}.`;
      },
    },
    listen: (app, context) => listenForPauseForm(app, context, pauses),
  };
}

function listenForPauseForm(app: App, context: ListenerContext, pauses: Pauses): void {
  app.view<ViewSubmitAction>(PAUSE_FORM.callback, async ({ view, body, ack }) => {
    const actor = actorOf(body.user.id);
    const [picked, reason] = [PAUSE_FORM.skill, PAUSE_FORM.reason].map(
      (block) => view.state.values[block]?.[PAUSE_FORM.action],
    );
    const skill = skillOf(picked?.selected_option?.value ?? '');
    const pausing = pauses.pause(skill, actor, reason?.value ?? undefined);
    await answerSubmission(context, pausing, {
      viewId: view.id,
      title: 'Pause',
      ack,
      done: `Paused ${pausedName(skill)}.`,
      refusal: (error) => noticeView('Pause', wordsFor(error, context.log)),
    });
    await publishHome(context, actor);
  });
}

function skillOf(value: string): string | null {
  return value === ALL_SKILLS ? null : value;
}

import type { Skill } from '../../catalog/skill.js';
import type { JsonObject } from '../../core/json.js';
import { formView, noticeView } from '../views/form.js';
import { settlesWithin, wordsFor, type Interaction, type ListenerContext } from './interaction.js';

// Leaves the trigger two of its three seconds to reach Slack.
const FORM_WITHIN_MS = 1000;

/** For the shape of a skill, which decides what to do before the slow question of who may. */
export function skillNamed({ service }: ListenerContext, name: string): Skill | undefined {
  return service.skills.all().find((skill) => skill.name === name);
}

export async function startRun(
  { service }: ListenerContext,
  { actor, channel, triggerId }: Interaction,
  skill: string,
  inputs: JsonObject,
): Promise<void> {
  const dedupeKey = `slack:${triggerId}`;
  await service.runs.start({ skill, inputs, actor, dedupeKey, conversation: { channel } });
}

export async function openForm(
  { service, client, clock, log }: ListenerContext,
  { actor, channel, triggerId }: Interaction,
  name: string,
  given: JsonObject = {},
): Promise<void> {
  const form = service.skills.open(name, actor).then((skill) => formView(skill, channel, given));
  if (await settlesWithin(clock, FORM_WITHIN_MS, form)) {
    await client.views.open({ trigger_id: triggerId, view: await form });
    return;
  }
  const placeholder = noticeView(name, 'Checking that you may run this…');
  const { view } = await client.views.open({ trigger_id: triggerId, view: placeholder });
  await client.views.update({
    view_id: view?.id ?? '',
    view: await form.catch((error: unknown) => noticeView(name, wordsFor(error, log))),
  });
}

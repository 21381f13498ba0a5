import type { Skill } from '../../catalog/skill.js';
import type { JsonObject } from '../../core/json.js';
import { formView } from '../views/form.js';
import type { Interaction, ListenerContext } from './interaction.js';
import { openModal } from './modal.js';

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

export function openForm(
  context: ListenerContext,
  interaction: Interaction,
  name: string,
  given: JsonObject = {},
): Promise<void> {
  const form = context.service.skills
    .open(name, interaction.actor)
    .then((skill) => formView(skill, interaction.channel, given));
  return openModal(context, interaction, name, form);
}

import { readInputValue } from '../../catalog/inputs/value.js';
import type { Skill } from '../../catalog/skill.js';
import type { JsonObject } from '../../core/json.js';
import { pausedError, pauseFor } from '../../core/pause.js';
import { formView } from '../views/form.js';
import type { Interaction, ListenerContext } from './interaction.js';
import { openModal } from './modal.js';

/** Finds a skill without the slow role check, to choose between a form and a run. */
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
  const { skills } = context.service;
  const form = skills.open(name, interaction.actor).then(async (skill) => {
    // Refuses a paused skill before anyone fills in its form.
    const pause = pauseFor(await skills.pauses(), skill.name);
    if (pause) throw pausedError(pause);
    return formView(skill, interaction.channel, given, problemsWith(skill, given));
  });
  return openModal(context, interaction, name, form);
}

/** A picker cannot show a wrong value, so without this the form would run the default. */
function problemsWith(skill: Skill, given: JsonObject): string | undefined {
  const problems = skill.inputs.flatMap((input) => {
    const value = given[input.name];
    const reading = value ? readInputValue(input, value) : undefined;
    return reading && 'problem' in reading ? `${input.name} ${reading.problem}` : [];
  });
  return problems.join(' ') || undefined;
}

import { SkillrailError } from '../../core/errors.js';
import type { Offered } from '../views/suggestions.js';
import type { ButtonHandler, Click } from './interaction.js';
import { openForm } from './launch.js';

export const runSuggestion: ButtonHandler = async ({ service, clock }, click, value) => {
  const { question, skill, inputs, thread } = ownSuggestion(click, value);
  const clickedAt = clock.now();
  const run = await service.runs.start({
    skill,
    inputs,
    actor: click.actor,
    dedupeKey: `slack:suggested:${question}:${skill}`,
    conversation: { channel: click.channel, thread },
  });
  return run.requestedAt < clickedAt
    ? `/${skill} was already started from here. To run it once more, ask again.`
    : undefined;
};

export const editSuggestion: ButtonHandler = async (context, click, value) => {
  const { skill, inputs } = ownSuggestion(click, value);
  await click.acknowledge();
  await openForm(context, click, skill, inputs);
  return undefined;
};

function ownSuggestion({ actor }: Click, value: string): Offered {
  const offered = JSON.parse(value) as Offered;
  if (offered.user === actor.id) return offered;
  throw new SkillrailError('denied', 'That suggestion was made for someone else.', {
    fix: 'Mention Skillrail to get your own.',
  });
}

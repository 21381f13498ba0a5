import { SkillrailError } from '../../../core/errors.js';
import type { ButtonHandler, Click, SlackFeature } from '../../../slack/listeners/interaction.js';
import { openForm } from '../../../slack/listeners/launch.js';
import type { Suggester } from '../suggest.js';
import type { Offered } from './message.js';
import { listenForQuestions } from './questions.js';

export function suggestionsInSlack(suggester: Suggester): SlackFeature {
  return {
    buttons: { run_suggestion: runSuggestion, edit_suggestion: editSuggestion },
    listen: (app, context) => listenForQuestions(app, context, suggester),
  };
}

const runSuggestion: ButtonHandler = async ({ service, clock }, click, value) => {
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

const editSuggestion: ButtonHandler = async (context, click, value) => {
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

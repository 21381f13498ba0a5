import type { SlackFeature } from '../../slack/listeners/interaction.js';
import type { Autonomy } from './autonomy.js';
import { autonomyMessage, proposalsSection } from './views.js';

export function autonomyInSlack(autonomy: Autonomy): SlackFeature {
  return {
    subcommands: {
      autonomy: {
        help: [['autonomy', 'shows admins which steps have earned a promotion']],
        run: async ({ actor }) => autonomyMessage(await autonomy.report(actor)),
      },
    },
    buttons: {
      async promote_step(_context, { actor }, value) {
        const [skill = '', step = '', hash = '', to = ''] = value.split(' ');
        const level = await autonomy.promote({ skill, step }, actor, { hash, to });
        return `The step "${step}" of /${skill} is now: ${level}. A failure, or a change to it, undoes this.`;
      },
      async demote_step(_context, { actor }, value) {
        const [skill = '', step = ''] = value.split(' ');
        await autonomy.demote({ skill, step }, actor);
        return `The step "${step}" of /${skill} is back to what its skill says.`;
      },
    },
    home: proposalsSection(autonomy),
  };
}

import type { ButtonHandler } from './interaction.js';

export const promoteStep: ButtonHandler = async ({ service }, { actor }, value) => {
  const [skill = '', step = '', hash = '', to = ''] = value.split(' ');
  const level = await service.autonomy.promote({ skill, step }, actor, { hash, to });
  return `The step "${step}" of /${skill} is now: ${level}. A failure, or a change to it, undoes this.`;
};

export const demoteStep: ButtonHandler = async ({ service }, { actor }, value) => {
  const [skill = '', step = ''] = value.split(' ');
  await service.autonomy.demote({ skill, step }, actor);
  return `The step "${step}" of /${skill} is back to what its skill says.`;
};

import type { ButtonHandler } from './interaction.js';

export const followUp: ButtonHandler = async ({ service }, { actor, channel, thread }, value) => {
  const [runId = '', index] = value.split(' ');
  await service.runs.followUp(runId, Number(index), actor, { channel, thread });
  return undefined;
};

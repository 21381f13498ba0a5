import type { App } from '@slack/bolt';
import { asksForUsage } from '../../catalog/command-line/index.js';
import { mustBeGiven } from '../../catalog/skill.js';
import { SkillrailError } from '../../core/errors.js';
import { didYouMean } from '../../core/wording.js';
import { settlesWithin } from '../settles-within.js';
import { helpMessage, menuMessage, usageMessage } from '../views/menu.js';
import { notice, oneLine, type Message } from '../views/text.js';
import { ROOT_COMMAND } from '../views/usage.js';
import { parseArguments } from './arguments.js';
import {
  ACK_WITHIN_MS,
  actorOf,
  wordsFor,
  type Interaction,
  type ListenerContext,
} from './interaction.js';
import { openForm, skillNamed, startRun } from './launch.js';
import { listApprovals } from './requests.js';

const BUILT_IN = ['list', 'run', 'approvals', 'help'];

export function listenForCommands(app: App, context: ListenerContext): void {
  // Any name, so that a reloaded catalog needs no new listeners.
  app.command(/.*/, async ({ command, ack, respond }) => {
    const interaction = {
      actor: actorOf(command.user_id),
      channel: command.channel_id,
      triggerId: command.trigger_id,
    };
    const text = command.text.trim();
    const work =
      command.command === ROOT_COMMAND
        ? umbrellaCommand(context, interaction, text)
        : skillCommand(context, interaction, command.command.slice(1), text, command.command);
    const answer = work.catch((error: unknown) => notice(wordsFor(error, context.log)));

    if (await settlesWithin(context.clock, ACK_WITHIN_MS, answer)) {
      await ack(await answer);
      return;
    }
    const { words } = await context.pending.standing(command.trigger_id);
    // The socket may be gone, and the work must continue anyway.
    await Promise.allSettled([ack(notice(words))]);
    const late = await answer;
    if (late) await respond({ ...late, response_type: 'ephemeral' });
  });
}

async function umbrellaCommand(
  context: ListenerContext,
  interaction: Interaction,
  text: string,
): Promise<Message | undefined> {
  const { skills } = context.service;
  const added = new Map(
    context.features.flatMap(({ subcommands = {} }) => Object.entries(subcommands)),
  );
  const known = [...BUILT_IN, ...added.keys()];
  const [subcommand, rest] = firstWord(text.replace(/^`([^`]+)`$/, '$1'));
  const [typedName, args] = firstWord(rest);
  const name = asksForUsage(typedName) ? '' : typedName;
  const command = `${ROOT_COMMAND} run ${name}`;
  if (asksForUsage(subcommand) || (known.includes(subcommand) && asksForUsage(rest))) {
    if (name) return usageMessage(await skills.open(name, interaction.actor), command);
    return helpMessage([...added.values()].flatMap(({ help }) => help));
  }
  const ofFeature = added.get(subcommand);
  if (ofFeature) return ofFeature.run(interaction, rest);
  if (subcommand === 'approvals') return listApprovals(context, interaction.actor);
  if (subcommand === 'run' && name) return skillCommand(context, interaction, name, args, command);
  if (rest && !known.includes(subcommand) && skillNamed(context, subcommand)) {
    return skillCommand(
      context,
      interaction,
      subcommand,
      rest,
      `${ROOT_COMMAND} run ${subcommand}`,
    );
  }

  const offered = await skills.offeredTo(interaction.actor);
  if (!subcommand || known.includes(subcommand)) return menuMessage(offered);
  const names = offered.map((skill) => skill.name);
  const guess = didYouMean(subcommand, known) ?? didYouMean(subcommand, names);
  const fix = names.includes(subcommand)
    ? `Did you mean "${ROOT_COMMAND} run ${subcommand}"?`
    : `${guess ?? ''} See ${ROOT_COMMAND} help.`.trim();
  return notice(`${ROOT_COMMAND} has no "${oneLine(subcommand, 80)}". ${fix}`);
}

/** Returns a reply for the sender, unless a form opened or a run started. */
async function skillCommand(
  context: ListenerContext,
  interaction: Interaction,
  name: string,
  text: string,
  command: string,
): Promise<Message | undefined> {
  const usage = async (problem?: string): Promise<Message> =>
    usageMessage(await context.service.skills.open(name, interaction.actor), command, problem);
  const skill = skillNamed(context, name);
  if (!skill || asksForUsage(text)) return usage();
  try {
    const given = parseArguments(text, skill);
    const isIncomplete = skill.inputs.some((input) => mustBeGiven(input) && !given[input.name]);
    const wantsForm = isIncomplete || (!text && skill.inputs.length > 0);
    await (wantsForm ? openForm : startRun)(context, interaction, name, given);
    return undefined;
  } catch (error) {
    if (!(error instanceof SkillrailError) || error.code !== 'invalid_input') throw error;
    return usage(wordsFor(error, context.log));
  }
}

/** Splits off the first word, ignoring its case, width, leading slash and Markdown. */
function firstWord(text: string): [word: string, rest: string] {
  const end = text.search(/\s|$/);
  const word = text.slice(0, end).normalize('NFKC').toLowerCase();
  return [word.replace(/^[`*_]?\/?|[`*_,:]+$/g, ''), text.slice(end).trim()];
}

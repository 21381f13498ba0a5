import type { KnownBlock } from '@slack/types';
import { describeNeeds } from '../../catalog/needs.js';
import { mustBeGiven, type Input, type Skill } from '../../catalog/skill.js';
import { pauseFor, type Pause } from '../../core/pause.js';
import { count } from '../../core/wording.js';
import {
  bullets,
  button,
  buttons,
  clip,
  escape,
  message,
  oneLine,
  paragraph,
  smallPrint,
  span,
  type Message,
} from './text.js';
import { ROOT_COMMAND, usageHint } from './usage.js';

const BLOCKS_IN_A_MESSAGE = 42;
const NOTHING_OFFERED = 'There is no skill that you may run. Ask an admin to give you a role.';

export function menuMessage(skills: Skill[]): Message {
  return message(skillCount(skills), menuBlocks(skills, BLOCKS_IN_A_MESSAGE));
}

/** The menu as a reply to a free-text question, after any `lead`. */
export function menuAnswer(skills: Skill[], lead = ''): Message {
  const menu = menuMessage(skills);
  if (skills.length === 0) return menu;
  const text = `${lead} ${skillCount(skills)}`.trim();
  return message(text, [paragraph(span(text)), ...menu.blocks]);
}

function skillCount(skills: Skill[]): string {
  return skills.length > 0 ? `You can run ${count(skills.length, 'skill')}.` : NOTHING_OFFERED;
}

/** Uses at most `room` blocks. */
export function menuBlocks(skills: Skill[], room: number, pauses: Pause[] = []): KnownBlock[] {
  const rows = room - 2;
  if (skills.length === 0) return [paragraph(span(NOTHING_OFFERED))];
  const rest = skills.slice(rows).map(({ name }) => name);
  const more = `${count(rest.length, 'more skill')}: ${clip(rest.join(', '), 2000)}`;
  return [
    ...skills.slice(0, rows).map((skill) => skillRow(skill, !!pauseFor(pauses, skill.name))),
    ...(rest.length > 0 ? [paragraph(span(more))] : []),
    smallPrint(
      `Any of these also runs with ${ROOT_COMMAND} run NAME. For more, ${ROOT_COMMAND} help.`,
    ),
  ];
}

function skillRow(skill: Skill, isPaused: boolean): KnownBlock {
  const { name, emoji, description } = skill;
  const needs = describeNeeds(skill);
  const title = `${emoji ? `${escape(emoji, 40)} ` : ''}*/${escape(name, 64)}*${isPaused ? ' · ⏸️ Paused' : ''}`;
  const text = `${title}\n${escape(oneLine(description, 140), 140)}${needs ? `\n⚠️ ${escape(needs, 300)}` : ''}`;
  return {
    type: 'section',
    text: { type: 'mrkdwn', text, verbatim: true },
    ...(!isPaused && { accessory: button('Run', 'run_skill', name) }),
  };
}

/** `added` are the lines of the features' subcommands. */
export function helpMessage(added: [usage: string, meaning: string][]): Message {
  const lines: [string, string][] = [
    [ROOT_COMMAND, 'lists the skills that you may run'],
    [`${ROOT_COMMAND} run NAME`, "opens a skill's form"],
    [
      `${ROOT_COMMAND} run NAME input=value`,
      'runs it at once; put quotes around a value with spaces',
    ],
    [`${ROOT_COMMAND} help NAME`, "describes a skill's inputs"],
    [`${ROOT_COMMAND} approvals`, 'lists the requests that you may decide'],
    ...added.map(([usage, meaning]): [string, string] => [`${ROOT_COMMAND} ${usage}`, meaning]),
  ];
  return message('How to use Skillrail', [definitions(lines)]);
}

/** A skill's usage, under the `problem` with the last command, if any. */
export function usageMessage(skill: Skill, command: string, problem?: string): Message {
  const usage = clip(`${command} ${usageHint(skill)}`.trim(), 1000);
  const lead = clip(problem ?? skill.description, 2000);
  const inputs = skill.inputs
    .slice(0, 25)
    .map((input): [string, string] => [input.name, describe(input)]);
  return message(`${lead}\n${usage}`, [
    paragraph(span(`${lead}\n`), span(usage, { code: true })),
    ...(inputs.length > 0 ? [definitions(inputs)] : []),
    buttons(button(inputs.length > 0 ? 'Open the form' : 'Run', 'run_skill', skill.name)),
  ]);
}

function describe(input: Input): string {
  const fallback = input.default === undefined ? '' : `default ${JSON.stringify(input.default)}`;
  const parts = [input.description ?? input.label, mustBeGiven(input) ? 'required' : fallback];
  return oneLine(parts.filter(Boolean).join(' · '), 200);
}

/** A list, so that on a phone a line that wraps is not taken for the next term. */
function definitions(terms: [string, string][]): KnownBlock {
  return bullets(
    terms.map(([term, meaning]) => [span(clip(term, 80), { code: true }), span(` ${meaning}`)]),
  );
}

import { allSteps, type Skill } from '../../catalog/index.js';
import type { Clock, Directory } from '../../core/ports.js';
import { failed, known, ok, skipped, type Diagnosis, type Probe } from '../../core/probe.js';
import type { ToolSpec } from '../../core/tool.js';
import { listOf } from '../../core/wording.js';
import { isLiteral } from '../../language/index.js';
import type { FindChannel, Installation } from '../../slack/setup/installation.js';
import { isChannelId, isPerson } from '../../slack/views/text.js';
import type { Contents } from './read-project.js';

/** The requester's DM and the alert's channel, which the bot can always reach. */
const ALWAYS_OPEN = /^\{\{\s*context\.(user\.(id|email)|trigger\.channel)\s*\}\}$/;
const ALLOW_EXTERNAL = 'Use an internal one, or set allow_external_channels: true in the config.';

interface Use {
  /** Absent if the channel is computed at run time. */
  place?: string;
  by: string;
}

/** One probe for each channel or person that a trigger, a post or an `on_failure` names. */
export function channelProbes(
  { config, catalog, tools }: Contents,
  slack: Installation,
  directory: Directory,
  clock: Clock,
): Probe[] {
  const find = slack.channelFinder(clock);
  const uses = catalog.skills.flatMap((skill) => usesOf(skill, tools));
  const places = new Set(uses.flatMap(({ place }) => place ?? []));
  const usersOf = (place: string | undefined): string[] => [
    ...new Set(uses.filter((use) => use.place === place).map(({ by }) => by)),
  ];
  const named = [...places].map((place): Probe => ({
    subject: place,
    async run() {
      const found = await (isPerson(place)
        ? checkPerson(place, directory, config.allowExternalChannels)
        : checkChannel(place, find, slack, config.allowExternalChannels));
      return { ...found, message: `${found.message} Used by ${listOf(usersOf(place))}.` };
    },
  }));
  const computed = skipped('The channel is known only during a run.');
  return [...named, ...usersOf(undefined).map((by) => known(by, computed))];
}

function usesOf(skill: Skill, tools: ToolSpec[]): Use[] {
  const { name, triggers, onFailure } = skill;
  const uses: Use[] = triggers.flatMap(({ channel }) =>
    channel ? { place: normalizePlace(channel), by: `${name} (trigger)` } : [],
  );
  if (onFailure) uses.push({ place: normalizePlace(onFailure), by: `${name} (on_failure)` });
  for (const step of allSteps(skill)) {
    if (step.kind !== 'tool') continue;
    const argument = tools.find((tool) => tool.name === step.tool)?.destination;
    const value = argument ? step.arguments[argument] : undefined;
    if (value?.kind !== 'template' || ALWAYS_OPEN.test(value.template.source)) continue;
    const place = isLiteral(value.template) ? normalizePlace(value.template.source) : undefined;
    uses.push({ place, by: `${name} (step ${step.id})` });
  }
  return uses;
}

function normalizePlace(place: string): string {
  return isPerson(place) || isChannelId(place)
    ? place
    : `#${place.replace(/^#/, '').toLowerCase()}`;
}

async function checkChannel(
  place: string,
  find: FindChannel,
  slack: Installation,
  allowsExternal: boolean,
): Promise<Diagnosis> {
  if (place.startsWith('D')) return skipped('The app has no scope to look at a DM by its id.');
  const channel = await find(place);
  const invite = `type /invite @${(await slack.identity()).name} there`;
  if (!channel) {
    return failed(
      'The bot is a member of no such channel.',
      `Correct the name or create it, and ${invite}.`,
    );
  }
  if (channel.is_archived)
    return failed('It is archived.', 'Unarchive it, or use another channel.');
  if (!channel.is_member)
    return failed('The bot is not a member.', `Open #${channel.name}, and ${invite}.`);
  if (!allowsExternal && (channel.is_ext_shared || channel.is_pending_ext_shared))
    return failed(
      'It is shared with another organisation, so nothing is posted there.',
      ALLOW_EXTERNAL,
    );
  return ok('The bot is a member.');
}

async function checkPerson(
  place: string,
  directory: Directory,
  allowsExternal: boolean,
): Promise<Diagnosis> {
  const person = await directory.find(place);
  if (!person || person.standing === 'deactivated')
    return failed('Slack has no such active user.', 'Correct the user id or email in the skill.');
  if (person.standing === 'external' && !allowsExternal)
    return failed(
      'This person is of another organisation, so the bot sends them nothing.',
      ALLOW_EXTERNAL,
    );
  return ok(`It is ${person.name ?? person.id}, who gets a DM.`);
}

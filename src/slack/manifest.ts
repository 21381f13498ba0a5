import { dirname, join } from 'node:path';
import { dump } from 'js-yaml';
import { commandNameProblem, type Config } from '../catalog/index.js';
import { stepsOf, type Skill, type Step } from '../catalog/skill.js';
import { listOf } from '../core/wording.js';
import { isLiteral } from '../language/index.js';
import { oneLine } from './views/text.js';
import { ROOT_COMMAND, usageHint } from './views/usage.js';

export const SHORTCUT = {
  type: 'message',
  name: 'Suggest a skill',
  description: 'Find skills that fit this message',
  callback_id: 'suggest_skill',
} as const;

interface ManifestOptions {
  /** The public address of `/slack/events`. Without it, Socket Mode. */
  requestUrl?: string;
  /** Whether the config's roles name anyone by email. */
  emails: boolean;
  /** Whether the config's roles name a user group. */
  userGroups: boolean;
}

export interface SlashCommand {
  command: string;
  description: string;
  usage_hint?: string;
  url?: string;
  should_escape: boolean;
}

export interface Manifest {
  display_information: { name: string; description: string };
  features: {
    bot_user: { display_name: string; always_online: boolean };
    app_home: {
      home_tab_enabled: boolean;
      messages_tab_enabled: boolean;
      messages_tab_read_only_enabled: boolean;
    };
    shortcuts: (typeof SHORTCUT)[];
    slash_commands: SlashCommand[];
  };
  oauth_config: { scopes: { bot: string[] } };
  settings: {
    socket_mode_enabled: boolean;
    interactivity: { is_enabled: boolean; request_url?: string };
    event_subscriptions: { request_url?: string; bot_events: string[] };
  };
}

// Slack's schema allows 50 commands, but apps have been refused past 25.
const MOST_SKILL_COMMANDS = 25;

// docs/guides/connect-slack.md says what each is for. There is no `chat:write.public`: the bot could not upload
// to a channel that it has not joined, nor look there for a post whose answer was lost.
const SCOPES = [
  'app_mentions:read',
  'channels:history',
  'channels:read',
  'chat:write',
  'commands',
  'files:write',
  'groups:history',
  'groups:read',
  'im:history',
  'im:write',
  'mpim:history',
  'mpim:read',
  'users:read',
];

/** Always builds a manifest that Slack accepts. `problems` lists what was left out. */
export function buildManifest(
  skills: Skill[],
  options: ManifestOptions,
): { manifest: Manifest; problems: string[] } {
  const { requestUrl } = options;
  const { chosen, problems } = chooseCommands(skills);
  const command = (name: string, description: string, hint: string): SlashCommand => ({
    command: name,
    description: oneLine(description, 2000) || name,
    ...(hint && { usage_hint: oneLine(hint, 1000) }),
    ...(requestUrl && { url: requestUrl }),
    // Mentions then arrive as ids, which unlike names are unique.
    should_escape: true,
  });
  const request = requestUrl ? { request_url: requestUrl } : {};
  const scopes = [
    ...SCOPES,
    ...(options.emails || skills.some(usesEmails) ? ['users:read.email'] : []),
    ...(options.userGroups ? ['usergroups:read'] : []),
  ];
  const needsAlerts = skills.some(({ triggers }) =>
    triggers.some(({ type }) => type === 'slack_message'),
  );
  const needsFeedback = skills.some(({ steps }) => stepsOf(steps).some(({ review }) => review));
  const events = [
    'app_home_opened',
    'app_mention',
    'message.im',
    ...(needsAlerts || needsFeedback ? ['message.channels', 'message.groups'] : []),
    ...(needsFeedback ? ['message.mpim'] : []),
  ];
  const manifest: Manifest = {
    display_information: {
      name: 'Skillrail',
      description: "Runs your team's recurring work as skills, with approvals and an audit trail.",
    },
    features: {
      bot_user: { display_name: 'Skillrail', always_online: true },
      app_home: {
        home_tab_enabled: true,
        messages_tab_enabled: true,
        messages_tab_read_only_enabled: false,
      },
      shortcuts: [SHORTCUT],
      slash_commands: [
        command(
          ROOT_COMMAND,
          'List and run your skills',
          '[run NAME input=value | approvals | audit | help]',
        ),
        ...chosen.map((skill) => command(`/${skill.name}`, skill.description, usageHint(skill))),
      ],
    },
    oauth_config: { scopes: { bot: scopes.sort() } },
    settings: {
      socket_mode_enabled: !requestUrl,
      interactivity: { is_enabled: true, ...request },
      event_subscriptions: { ...request, bot_events: events },
    },
  };
  return { manifest, problems };
}

export function manifestOptions({ roles }: Config, requestUrl?: string): ManifestOptions {
  const members = roles.flatMap((role) => role.members);
  return {
    requestUrl,
    emails: members.some((member) => member.indexOf('@') > 0),
    userGroups: members.some((member) => member.startsWith('@')),
  };
}

export function manifestFile({ file }: Config): string {
  return join(dirname(file), 'manifest.yml');
}

export function manifestYaml(manifest: Manifest): string {
  const heading = '# Made by `skillrail manifest`. Change the skills, not this file.';
  return `${heading}\n${dump(manifest, { lineWidth: -1 })}`;
}

/** Opens Slack's page for creating an app, with everything filled in. */
export function createAppLink(manifest: Manifest): string {
  const json = encodeURIComponent(JSON.stringify(manifest));
  return `https://api.slack.com/apps?new_app=1&manifest_json=${json}`;
}

function chooseCommands(skills: Skill[]): { chosen: Skill[]; problems: string[] } {
  const problems: string[] = [];
  const named = skills
    .filter(({ name, userInvocable }) => {
      const problem = userInvocable && commandNameProblem(name);
      if (problem) problems.push(`${name} has no command of its own. ${problem}`);
      return userInvocable && !problem;
    })
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const rest = named.slice(MOST_SKILL_COMMANDS).map(({ name }) => name);
  if (rest.length > 0) {
    problems.push(
      `A Slack app can have ${MOST_SKILL_COMMANDS} skill commands, and there are ${named.length}. ` +
        `The rest run with ${ROOT_COMMAND} run NAME: ${listOf(rest)}.`,
    );
  }
  return { chosen: named.slice(0, MOST_SKILL_COMMANDS), problems };
}

function usesEmails(skill: Skill): boolean {
  const texts = [skill.source.yaml, ...Object.values(skill.source.files)];
  return (
    texts.some((text) => /\buser(\.|\[['"])email\b/.test(text)) ||
    stepsOf([...skill.steps, ...skill.finally]).some(mayPostToAnEmail)
  );
}

function mayPostToAnEmail(step: Step): boolean {
  if (step.kind !== 'tool' || !step.tool.startsWith('slack_')) return false;
  const { channel } = step.arguments;
  if (channel?.kind !== 'template') return false;
  const { source } = channel.template;
  return isLiteral(channel.template)
    ? source.includes('@')
    : !/^#|^\{\{\s*context\.(user\.id|trigger\.channel)\s*\}\}$/.test(source);
}

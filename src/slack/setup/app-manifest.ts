import { Type, type Static, type TObject, type TProperties } from 'typebox';
import { schemaProblems } from '../../catalog/index.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { Manifest } from '../manifest.js';

function optional<P extends TProperties>(fields: P): ReturnType<typeof Type.Partial<TObject<P>>> {
  return Type.Partial(Type.Object(fields));
}

const text = Type.String();
const flag = Type.Boolean();

const Command = Type.Object({
  command: text,
  description: Type.Optional(text),
  usage_hint: Type.Optional(text),
  url: Type.Optional(text),
  should_escape: Type.Optional(flag),
});
type Command = Static<typeof Command>;

const AppManifest = Type.Object({
  display_information: Type.Object({ name: text }),
  features: Type.Optional(
    optional({
      bot_user: Type.Object({ display_name: text }),
      app_home: Type.Record(text, Type.Unknown()),
      shortcuts: Type.Array(Type.Object({ name: text, callback_id: text })),
      slash_commands: Type.Array(Command),
    }),
  ),
  oauth_config: Type.Optional(optional({ scopes: optional({ bot: Type.Array(text) }) })),
  settings: Type.Optional(
    optional({
      socket_mode_enabled: flag,
      interactivity: optional({ is_enabled: flag, request_url: text }),
      event_subscriptions: optional({ request_url: text, bot_events: Type.Array(text) }),
    }),
  ),
});

/** Any app's manifest, as Slack or a file has it. It may hold more than is named here. */
export type AppManifest = Static<typeof AppManifest>;

/** Validates a manifest, and throws its first problem. */
export function readAppManifest(value: unknown): AppManifest {
  const [problem] = schemaProblems(AppManifest as object as JsonObject, (value ?? null) as Json);
  if (problem) throw new Error(problem);
  return value as AppManifest;
}

/** Undefined in Socket Mode, where Slack keeps an address and does not use it. */
export function requestUrlOf({ settings }: AppManifest): string | undefined {
  if (settings?.socket_mode_enabled) return undefined;
  return settings?.event_subscriptions?.request_url ?? settings?.interactivity?.request_url;
}

/**
 * Merges what the skills need into the app's manifest. Keeps its names, transport and manual
 * settings and, unless `prune`, its other commands, shortcuts, scopes and events.
 */
export function mergeManifest(app: AppManifest, wanted: Manifest, prune: boolean): AppManifest {
  const { features = {}, oauth_config: oauth, settings = {} } = app;
  const [before, asked] = [requestUrlOf(app), requestUrlOf(wanted)];
  const address = (own: string | undefined): string | undefined => asked ?? own ?? before;
  const union = <T>(needed: T[], found: T[] = [], key = (item: T): unknown => item): T[] => [
    ...needed,
    ...found.filter((item) => !prune && !needed.some((one) => key(one) === key(item))),
  ];

  const existing = features.slash_commands ?? [];
  const ours = wanted.features.slash_commands.map((one) => ({
    ...one,
    url: address(existing.find(({ command }) => command === one.command)?.url),
  }));
  // A command served by another server keeps its URL.
  const theirs = existing.map((one) =>
    one.url && one.url !== before ? one : { ...one, url: address(one.url) },
  );
  return {
    ...app,
    features: {
      ...features,
      bot_user: features.bot_user ?? wanted.features.bot_user,
      app_home: { ...features.app_home, ...wanted.features.app_home },
      shortcuts: union(wanted.features.shortcuts, features.shortcuts, (one) => one.callback_id),
      slash_commands: union<Command>(ours, theirs, ({ command }) => command),
    },
    oauth_config: {
      ...oauth,
      scopes: { ...oauth?.scopes, bot: union(wanted.oauth_config.scopes.bot, oauth?.scopes?.bot) },
    },
    settings: {
      ...settings,
      socket_mode_enabled: !asked && !before,
      interactivity: {
        ...settings.interactivity,
        is_enabled: true,
        request_url: address(settings.interactivity?.request_url),
      },
      event_subscriptions: {
        ...settings.event_subscriptions,
        request_url: address(settings.event_subscriptions?.request_url),
        bot_events: union(
          wanted.settings.event_subscriptions.bot_events,
          settings.event_subscriptions?.bot_events,
        ),
      },
    },
  };
}

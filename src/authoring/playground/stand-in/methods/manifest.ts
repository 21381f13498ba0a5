import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../../core/json.js';
import type { Args } from '../args.js';
import type { Manifest } from '../options.js';
import { Refusal, refuse } from '../refusal.js';
import { APP_ID } from '../workspace.js';
import type { Methods } from './method.js';

export const manifestMethods: Methods = {
  'apps.manifest.export': {
    token: 'config',
    run(args, { workspace }) {
      assertOwnApp(args);
      return { manifest: workspace.manifest };
    },
  },

  'apps.manifest.update': {
    token: 'config',
    run(args, { workspace }) {
      assertOwnApp(args);
      const given = args.json('manifest', 'invalid_manifest');
      if (!isObject(given)) refuse('invalid_manifest');
      const manifest = given as object as Manifest;
      const errors = faultsOf(manifest);
      if (errors.length > 0) throw new Refusal('invalid_manifest', [], { errors });
      const isSame = isDeepStrictEqual(scopesOf(manifest), scopesOf(workspace.manifest));
      workspace.manifest = manifest;
      return { app_id: APP_ID, permissions_updated: !isSame };
    },
  },
};

function assertOwnApp(args: Args): void {
  if (args.required('app_id') !== APP_ID) refuse('app_not_found');
}

function scopesOf({ oauth_config }: Manifest): Set<string> {
  return new Set(oauth_config?.scopes?.bot);
}

function faultsOf(manifest: Partial<Manifest>): { pointer: string; message: string }[] {
  const { display_information: display, features, settings = {} } = manifest;
  const { interactivity, event_subscriptions: events } = settings;
  const commands = features?.slash_commands ?? [];
  const lacks = (url?: string): boolean =>
    !settings.socket_mode_enabled && !url?.startsWith('https://');
  const fault = (
    applies: unknown,
    pointer: string,
    message: string,
  ): ReturnType<typeof faultsOf> => (applies ? [{ pointer, message }] : []);
  const needsUrl = 'needs an https URL, or Socket Mode';
  return [
    ...fault(
      !/^.{1,35}$/u.test(display?.name ?? ''),
      '/display_information/name',
      'must have 1 to 35 characters',
    ),
    ...fault(commands.length > 50, '/features/slash_commands', 'must have at most 50 items'),
    ...commands.flatMap(({ command, url }, index) => [
      ...fault(
        !/^\/\S{1,31}$/.test(command),
        `/features/slash_commands/${index}/command`,
        'is not a command',
      ),
      ...fault(lacks(url), `/features/slash_commands/${index}/url`, needsUrl),
    ]),
    ...fault(
      interactivity?.is_enabled && lacks(interactivity.request_url),
      '/settings/interactivity',
      needsUrl,
    ),
    ...fault(events && lacks(events.request_url), '/settings/event_subscriptions', needsUrl),
  ];
}

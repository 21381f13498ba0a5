import { listOf } from '../../core/wording.js';
import type { Manifest } from '../manifest.js';
import { mergeManifest, type AppManifest } from './app-manifest.js';

export interface Change {
  action: 'add' | 'change' | 'remove';
  /** `the command /report`, `the scope files:write`. */
  part: string;
  /** For a change, the fields that differ. */
  fields?: string[];
}

export interface Plan {
  manifest: AppManifest;
  changes: Change[];
  /** The parts that no skill needs, and that stay. */
  spare: string[];
}

/** The manifest changes that the skills need. */
export function planUpdate(app: AppManifest, wanted: Manifest, prune = false): Plan {
  const manifest = mergeManifest(app, wanted, prune);
  const pruned = changesBetween(manifest, mergeManifest(app, wanted, true));
  return {
    manifest,
    changes: changesBetween(app, manifest),
    spare: pruned.map(({ part }) => part),
  };
}

/** `add the command /report`, `change the command /report (description)`. */
export function describeChange({ action, part, fields }: Change): string {
  return `${action} ${part}${fields ? ` (${listOf(fields)})` : ''}`;
}

function changesBetween(before: AppManifest, after: AppManifest): Change[] {
  const [old, next] = [partsOf(before), partsOf(after)];
  return [...new Set([...next.keys(), ...old.keys()])].flatMap((part): Change[] => {
    const [was, is] = [old.get(part), next.get(part)];
    if (!was || !is) return [{ action: was ? 'remove' : 'add', part }];
    // To Slack, a field that is absent, empty or false is the same.
    const fields = Object.keys(is).filter((field) => (was[field] || null) !== (is[field] || null));
    return fields.length > 0 ? [{ action: 'change', part, fields }] : [];
  });
}

type Fields = Record<string, unknown>;

/** Each part that a merge can touch, keyed by name so that order is ignored. */
function partsOf({ features = {}, oauth_config, settings = {} }: AppManifest): Map<string, Fields> {
  const { bot_user, app_home = {}, slash_commands = [], shortcuts = [] } = features;
  const { socket_mode_enabled, interactivity = {}, event_subscriptions: events = {} } = settings;
  const parts = new Map<string, Fields>();
  for (const { command, description, usage_hint, url, should_escape } of slash_commands)
    parts.set(`the command ${command}`, { description, usage_hint, url, should_escape });
  for (const shortcut of shortcuts) parts.set(`the shortcut ${shortcut.callback_id}`, shortcut);
  for (const scope of oauth_config?.scopes?.bot ?? []) parts.set(`the scope ${scope}`, {});
  for (const event of events.bot_events ?? []) parts.set(`the event ${event}`, {});
  if (bot_user) parts.set('the bot user', {});
  return parts
    .set('App Home', app_home)
    .set('interactivity', interactivity)
    .set('event delivery', { socket_mode_enabled, request_url: events.request_url });
}

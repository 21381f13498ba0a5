import { Type, type Static } from 'typebox';
import type { App } from '../../app/app.js';
import { checkInputs, DEFAULT_RUN_AS, type Skill } from '../../catalog/index.js';
import { fields, mapOf, orEmpty, Text } from '../../catalog/schemas/parts.js';
import type { YamlNode } from '../../catalog/yaml/node.js';
import type { TriggerContext } from '../../core/alert.js';
import type { JsonObject } from '../../core/json.js';
import type { Identity } from '../../core/people.js';
import type { RunId } from '../../core/run.js';
import { assertMayRun } from '../../gateway/roles.js';
import type { Recording } from '../past/recording.js';
import { recreateRun } from './test-app.js';

const Words = Type.String();

const TriggerSchema = fields(
  {
    source: Words,
    title: Words,
    message: Words,
    channel: orEmpty(Words),
    labels: mapOf(Words),
    environment: orEmpty(Words),
    fingerprint: orEmpty(Words),
    severity: orEmpty(Words),
    heartbeat: Type.Boolean(),
    continues: Type.Boolean(),
    expression: orEmpty(Words),
    alerts: Type.Array(mapOf(Words)),
  },
  ['source', 'title', 'message', 'channel', 'labels', 'environment', 'fingerprint'],
);

export const FromRunSchema = fields(
  {
    id: Text,
    service: Type.Boolean(),
    trigger: TriggerSchema,
    automatic_fix: Words,
    channel: Words,
    thread: Text,
    dry_run: Type.Boolean(),
  },
  ['id'],
);

/** How a real run was started, besides by whom and with which inputs. */
export type FromRun = Static<typeof FromRunSchema> & { id: RunId; thread?: string };

export function readFromRun(
  node: YamlNode<Static<typeof FromRunSchema>> | undefined,
): FromRun | undefined {
  return (
    node && { ...node.value, id: node.get('id')?.text ?? '', thread: node.get('thread')?.text }
  );
}

export async function describeStart(past: Recording): Promise<JsonObject> {
  const { requester, automatic, conversation, dryRun } = past.state.requested;
  const trigger = await past.trigger();
  return {
    id: past.state.id,
    ...(requester.standing === 'service' && { service: true }),
    ...(trigger && { trigger }),
    ...(automatic && { automatic_fix: automatic.target }),
    ...(conversation?.thread && { channel: conversation.channel, thread: conversation.thread }),
    ...(dryRun && { dry_run: true }),
  };
}

export async function startFromRun(
  app: App,
  { id, service, trigger, automatic_fix: target, channel, thread, dry_run: dryRun }: FromRun,
  { skill, inputs, user }: { skill: Skill; inputs: JsonObject; user: Identity },
): Promise<RunId> {
  const roles = user.id === DEFAULT_RUN_AS ? [DEFAULT_RUN_AS] : user.roles;
  const requester: Identity = service ? { id: user.id, roles, standing: 'service' } : user;
  if (target === undefined) assertMayRun(skill, requester);
  return recreateRun(app, id, {
    skill,
    inputs: checkInputs(skill, inputs, app.config.limits),
    requester,
    via: service && trigger ? 'trigger' : 'cli',
    trigger: trigger as TriggerContext | undefined,
    automatic: target === undefined ? undefined : { target },
    conversation: channel === undefined ? undefined : { channel, thread },
    dryRun: dryRun || undefined,
  });
}

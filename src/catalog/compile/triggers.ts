import { Cron } from 'croner';
import { messageOf } from '../../core/errors.js';
import { didYouMean } from '../../core/wording.js';
import type { ValueTemplate } from '../../language/index.js';
import { groupNames, readPattern } from '../pattern.js';
import { fields, oneOrMany } from '../schemas/parts.js';
import { TriggerSchema } from '../schemas/trigger.js';
import { mustBeGiven, type Input } from '../skill.js';
import type { SourceFile, Written } from '../source-file.js';
import { noSuch } from '../suggest.js';
import {
  DEFAULT_RUN_AS,
  isAnyone,
  isBotId,
  isServiceName,
  type FollowUp,
  type Trigger,
} from '../trigger.js';
import { conform } from '../yaml/conform.js';
import { readDuration } from '../yaml/duration.js';
import type { YamlNode } from '../yaml/node.js';
import { parseYaml } from '../yaml/parse.js';
import { readTimezone } from '../yaml/timezone.js';
import { ScopedParser } from './parser.js';
import { problemIn, runContext } from './shape.js';
import { readIdentity, type TriggerNode } from './trigger-identity.js';
import type { Vocabulary } from './vocabulary.js';

const foreignKeys: Record<Trigger['type'], string[]> = {
  slack_message: ['cron', 'timezone', 'missed'],
  webhook: ['cron', 'timezone', 'missed', 'from'],
  schedule: ['pattern', 'match', 'key', 'resolve', 'cooldown', 'from'],
};

/** The triggers, and the skill's inputs with one more for each named group that it does not declare. */
export function compileTriggers(
  nodes: TriggerNode[],
  declared: Input[],
  skillRoles: string[],
  vocabulary: Vocabulary,
): { triggers: Trigger[]; inputs: Input[] } {
  const inputs = [...declared];
  const triggers = nodes.flatMap((node) => {
    const trigger = compileTrigger(node, vocabulary);
    if (!trigger) return [];
    const groups = 'pattern' in trigger && trigger.pattern ? groupNames(trigger.pattern) : [];
    for (const name of groups.filter((group) => !inputs.some((input) => input.name === group))) {
      inputs.push({ name, label: name, type: 'string', required: false, allowOther: false });
    }
    checkInputsGiven(node, inputs, [...groups, ...Object.keys(trigger.inputs)]);
    checkRunAs(node.get('run_as'), skillRoles, vocabulary);
    return [trigger];
  });
  return { triggers, inputs };
}

/** Reads a `trigger` block by itself, so nothing is checked against the skill's inputs. */
export function readTriggersAlone(file: SourceFile, vocabulary: Vocabulary): Trigger[] {
  const parsed = parseYaml(file, vocabulary.config.limits);
  const root = parsed && conform(parsed, fields({ trigger: oneOrMany(TriggerSchema) }), 'A skill');
  return (root?.get('trigger')?.items() ?? [])
    .flatMap((node) => compileTrigger(node, vocabulary) ?? [])
    .filter((trigger) =>
      trigger.type === 'schedule'
        ? !cronProblem(trigger.cron, trigger.timezone)
        : trigger.channel !== '',
    );
}

export function readChannel(node: Written | undefined): string | undefined {
  if (!node) return undefined;
  if (/[\s{}@]/.test(node.text)) node.error('A channel is a fixed "#name" or an id.');
  return /^(#|[CG][A-Z0-9]+$)/.test(node.text) ? node.text : `#${node.text}`;
}

export function valuesOf(
  node: YamlNode<unknown> | undefined,
  parser: ScopedParser,
): Record<string, ValueTemplate> {
  return Object.fromEntries(
    (node?.entries() ?? []).map(([name, value]) => [name, parser.value(value)]),
  );
}

function compileTrigger(node: TriggerNode, vocabulary: Vocabulary): Trigger | undefined {
  const { config } = vocabulary;
  const type = node.get('type')?.value;
  if (!type) return undefined;
  for (const key of foreignKeys[type])
    node.at(key)?.errorAtKey(`A ${type} trigger has no "${key}". Remove it.`);
  const base = {
    runAs: node.get('run_as')?.text ?? DEFAULT_RUN_AS,
    inputs: valuesOf(
      node.get('inputs'),
      new ScopedParser((path) => problemIn({ context: runContext }, path)),
    ),
    channel: readChannel(node.get('channel')),
  };
  const require = (key: string): void => {
    if (!node.at(key) && !node.lost(key)) node.error(`A ${type} trigger needs "${key}".`);
  };

  if (type === 'schedule') {
    require('cron');
    const timezone = readTimezone(node.get('timezone')) ?? config.timezone;
    return {
      ...base,
      type,
      cron: readCron(node.get('cron')),
      timezone,
      missed: node.get('missed')?.value ?? 'skip',
    };
  }

  const match = node.get('match');
  // A "match" written as text is a pattern.
  const textMatch = match?.isMap ? undefined : match;
  if (textMatch && node.get('pattern'))
    textMatch.error('With a "pattern", "match" must be a map of labels to values.');
  const pattern = readPattern(node.get('pattern') ?? textMatch);
  const ofAlerts = {
    ...base,
    pattern,
    ...readIdentity(node, pattern),
    match: Object.fromEntries(
      (match?.entries() ?? []).map(([label, values]) => [label.toLowerCase(), values.texts()]),
    ),
    cooldownMs: readDuration(node.get('cooldown'), { allowZero: true }) ?? config.alerts.cooldownMs,
  };
  if (type === 'webhook') return { ...ofAlerts, type };

  require('channel');
  const from = node
    .get('from')
    ?.items()
    .map((sender) => readSender(sender, vocabulary));
  return { ...ofAlerts, type, channel: base.channel ?? '', from: from ?? ['bots'] };
}

function readSender(node: Written, { config }: Vocabulary): string {
  const roles = config.roles.map(({ name }) => name);
  if (!isAnyone(node.text) && !isBotId(node.text) && !roles.includes(node.text)) {
    const hint = didYouMean(node.text, ['bots', 'everyone', ...roles]);
    node.warn(
      `The config has no role "${node.text}", so nobody holds it. ${hint ?? 'Name a bot by its id, such as B0123ABCD: any webhook can take a display name.'}`,
    );
  }
  return node.text;
}

/** Warns that automatic fixes need a named sender, before the author finds out in an incident. */
export function warnOfUnnamedSenders(
  nodes: TriggerNode[],
  followUps: FollowUp[],
  { config: { alerts } }: Vocabulary,
): void {
  const fix = followUps.find(({ skill }) => alerts.automatic.skills.includes(skill));
  if (!fix || !Object.values(alerts.levels).includes('L3')) return;
  for (const node of nodes.filter((one) => one.get('type')?.value === 'slack_message')) {
    const from = node.get('from');
    if (from?.texts().some((sender) => !isAnyone(sender))) continue;
    (from ?? node).warn(
      `This trigger names no sender, so its alerts never run /${fix.skill} automatically. List the bot ids of your alerting services under "from".`,
    );
  }
}

function readCron(node: Written | undefined): string {
  const problem = node && cronProblem(node.text);
  if (problem) node.error(problem);
  return node?.text ?? '';
}

function cronProblem(cron: string, timezone?: string): string | undefined {
  try {
    return new Cron(cron, { timezone }).nextRun()
      ? undefined
      : 'This schedule never comes round. Check its day and month.';
  } catch (error) {
    return `This is not a cron schedule (${messageOf(error)}). "0 9 * * MON" is Mondays at 09:00.`;
  }
}

function checkInputsGiven(node: TriggerNode, inputs: Input[], given: string[]): void {
  const names = inputs.map(({ name }) => name);
  for (const [name, value] of node.get('inputs')?.entries() ?? []) {
    if (!names.includes(name)) value.errorAtKey(noSuch('input', name, names));
  }
  for (const { name } of inputs.filter(mustBeGiven)) {
    if (given.includes(name)) continue;
    node.error(
      `Nothing gives this trigger the required input "${name}". Add it under the trigger's "inputs", or name a group (?P<${name}>…).`,
    );
  }
}

function checkRunAs(node: Written | undefined, skillRoles: string[], { config }: Vocabulary): void {
  if (!node || node.text === DEFAULT_RUN_AS) return;
  if (!isServiceName(node.text)) {
    return node.error(
      'A trigger cannot act as a person. Choose a name such as "oncall-bot", and list it under a role in the config.',
    );
  }
  const held = config.roles.filter(({ members }) => members.includes(node.text));
  if (held.some(({ name }) => skillRoles.includes(name))) return;
  node.warn(
    `"${node.text}" is not listed under any of this skill's roles in the config, so its runs will be denied.`,
  );
}

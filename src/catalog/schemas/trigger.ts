import { Type } from 'typebox';
import {
  about,
  Anything,
  Duration,
  either,
  fields,
  mapOf,
  oneOf,
  oneOrMany,
  Text,
  text,
  texts,
} from './parts.js';

export const TriggerSchema = fields(
  {
    type: about(oneOf(['slack_message', 'webhook', 'schedule']), 'The kind of trigger.'),
    channel: text('"#name" or an id: where to listen, or else where to report.'),
    run_as: text('The requester: a name listed under a role. Default: trigger, which holds none.'),
    inputs: about(mapOf(Anything), 'Values, or templates that read context.'),
    pattern: text("RE2, searched in the alert's text. Named groups become inputs."),
    match: about(
      either(Text, mapOf(oneOrMany(Text))),
      'Labels, each with the values that it may have.',
    ),
    key: texts(
      "The labels or named groups that identify an alert. Default: the sender's identity.",
    ),
    resolve: text('RE2. A matching message counts as a recovery. With false, no message does.'),
    cooldown: about(Duration, 'How long repeats join the first run. Default: alerts.cooldown.'),
    from: texts('Whose messages count: bot ids, roles or "bots", the default.'),
    cron: text('The schedule. "0 9 * * MON" is Mondays at 09:00.'),
    timezone: text("The schedule's time zone. Default: the config's."),
    missed: about(
      oneOf(['skip', 'run_once']),
      'What to do about scheduled times that the bot missed. Default: skip.',
    ),
  },
  ['type'],
);

const FollowUpSchema = fields(
  {
    skill: text('The skill to offer.'),
    label: text("A template for the button's text."),
    if: text('The follow-up is offered only if this condition holds.'),
    inputs: about(mapOf(Anything), "That skill's inputs, as values or templates."),
    target: text("The follow-up's target, by which automatic fixes are counted."),
  },
  ['skill'],
);

export const FollowUpsSchema = Type.Array(either(Text, FollowUpSchema));

export const OnFailureSchema = either(
  Text,
  fields({ notify: text('"#name" or an id.'), channel: text('The same as "notify".') }),
);

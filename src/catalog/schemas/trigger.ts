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
    type: about(oneOf(['slack_message', 'webhook', 'schedule']), 'What starts the run.'),
    channel: text('"#name" or an id: where to listen, or else where to report.'),
    run_as: text('The requester: a name listed under a role. Default: trigger, which holds none.'),
    inputs: about(mapOf(Anything), 'Values, or templates that read context.'),
    pattern: text("RE2, searched in the alert's text. Named groups become inputs."),
    match: about(
      either(Text, mapOf(oneOrMany(Text))),
      'Labels, each with the values that it may have.',
    ),
    key: texts(
      'The labels or named groups that say which alert it is. Default: as its sender says.',
    ),
    resolve: text('RE2. A message that has it is a recovery too. With false, no message is one.'),
    cooldown: about(Duration, 'How long repeats join the first run. Default: alerts.cooldown.'),
    from: texts('Whose messages count: bot ids, roles or "bots", the default.'),
    cron: text('The schedule. "0 9 * * MON" is Mondays at 09:00.'),
    timezone: text("Of the schedule. Default: the config's."),
    missed: about(oneOf(['skip', 'run_once']), 'For times that the bot missed. Default: skip.'),
  },
  ['type'],
);

const FollowUpSchema = fields(
  {
    skill: text('The skill to offer.'),
    label: text("A template for the button's text."),
    if: text('A condition. It is offered only if that holds.'),
    inputs: about(mapOf(Anything), "That skill's inputs, as values or templates."),
    target: text('What it acts on, for counting automatic fixes.'),
  },
  ['skill'],
);

export const FollowUpsSchema = Type.Array(either(Text, FollowUpSchema));

export const OnFailureSchema = either(
  Text,
  fields({ notify: text('"#name" or an id.'), channel: text('The same as "notify".') }),
);

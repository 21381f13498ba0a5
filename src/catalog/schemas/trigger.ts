import { Type } from 'typebox';
import { Anything, Duration, either, fields, mapOf, oneOf, oneOrMany, Text } from './parts.js';

export const TriggerSchema = fields(
  {
    type: oneOf(['slack_message', 'webhook', 'schedule']),
    channel: Text,
    run_as: Text,
    inputs: mapOf(Anything),
    pattern: Text,
    match: either(Text, mapOf(oneOrMany(Text))),
    cooldown: Duration,
    from: oneOrMany(Text),
    cron: Text,
    timezone: Text,
    missed: oneOf(['skip', 'run_once']),
  },
  ['type'],
);

export const FollowUpsSchema = Type.Array(
  either(
    Text,
    fields({ skill: Text, label: Text, if: Text, inputs: mapOf(Anything), target: Text }, [
      'skill',
    ]),
  ),
);

export const OnFailureSchema = either(Text, fields({ notify: Text, channel: Text }));

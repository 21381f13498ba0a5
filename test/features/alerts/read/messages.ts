import { readFileSync } from 'node:fs';
import { readSlackEvent } from '../../../../src/features/alerts/read/slack-event.js';

/** A fixture, with each `from` replaced by its `to` throughout. */
export function fixture(name, replacements = {}) {
  const source = readFileSync(new URL(`../fixtures/${name}.json`, import.meta.url), 'utf8');
  return JSON.parse(
    Object.entries(replacements).reduce((text, [from, to]) => {
      if (!text.includes(from)) throw new Error(`${name} does not hold ${from}`);
      return text.replaceAll(from, to as string);
    }, source),
  );
}

export const post = (content, username = 'Cron') => ({
  type: 'message',
  subtype: 'bot_message',
  channel: 'C1',
  ts: '1.1',
  bot_id: 'B1',
  username,
  ...(typeof content === 'string' ? { text: content } : content),
});

export const edit = (previous, message) => ({
  type: 'message',
  subtype: 'message_changed',
  channel: 'C1',
  ts: '9.9',
  message,
  previous_message: previous,
});

export const section = (text) => ({ type: 'section', text: { type: 'mrkdwn', text } });

export function alertOf(event) {
  const reading = readSlackEvent(event);
  if (reading.kind === 'ignored') throw new Error(reading.reason);
  return reading.alert;
}

export { readSlackEvent, type SlackReading } from './slack-event.js';
export { readWebhook } from './webhook.js';

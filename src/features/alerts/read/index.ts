export { isHeartbeat, severityOf } from './severity.js';
export { readSlackEvent } from './slack-event.js';
export { readWebhook } from './webhook.js';

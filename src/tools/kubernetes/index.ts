import { connector } from './connector.js';
import { getEvents } from './get-events.js';
import { getLogs } from './get-logs.js';
import { getPods } from './get-pods.js';
import { secretExists } from './secret-exists.js';

export const kubernetes = connector.with([getPods, getEvents, getLogs, secretExists]);

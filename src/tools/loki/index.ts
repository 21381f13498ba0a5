import { connector } from './connector.js';
import { query } from './query.js';

export const loki = connector.with([query]);

import { connector } from './connector.js';
import { query } from './query.js';

export const elasticsearch = connector.with([query]);

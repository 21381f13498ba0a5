import { connector } from './connector.js';
import { queryRange } from './query-range.js';
import { query } from './query.js';

export const prometheus = connector.with([query, queryRange]);

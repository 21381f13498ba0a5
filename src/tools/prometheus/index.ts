import { connector } from './connector.js';
import { query } from './query.js';
import { queryRange } from './query-range.js';

export const prometheus = connector.with([query, queryRange]);

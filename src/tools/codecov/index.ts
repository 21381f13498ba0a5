import { connector } from './connector.js';
import { coverageCheck } from './coverage-check.js';

export const codecov = connector.with([coverageCheck]);

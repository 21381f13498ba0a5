import { connector } from './connector.js';
import { runJob } from './run-job.js';

export const jenkins = connector.with([runJob]);

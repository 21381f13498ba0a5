import { connector } from './connector.js';
import { dispatchWorkflow } from './dispatch-workflow.js';
import { listDeployments } from './list-deployments.js';

export const github = connector.with([listDeployments, dispatchWorkflow]);

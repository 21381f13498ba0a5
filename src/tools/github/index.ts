import { compare } from './compare.js';
import { connector } from './connector.js';
import { dispatchWorkflow } from './dispatch-workflow.js';
import { getChecks } from './get-checks.js';
import { getFile } from './get-file.js';
import { getPr } from './get-pr.js';
import { listDeployments } from './list-deployments.js';
import { postReview } from './post-review.js';

export const github = connector.with([
  getPr,
  getFile,
  postReview,
  compare,
  getChecks,
  listDeployments,
  dispatchWorkflow,
]);

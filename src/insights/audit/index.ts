export { parseAuditQuery, queryNames, type AuditQuery } from './query.js';
export type * from './record.js';
export type { Verification, VerifyOptions } from './verify/verification.js';
export {
  describeRecord,
  describeStep,
  headline,
  statusOf,
  subjectOf,
  wasDiscarded,
} from './describe.js';
export { workLog } from './work-log.js';

import type { Feature } from '../feature.js';
import { createAudit, type Audit } from './audit.js';
import { addAudit } from './commands.js';
import { indexFacets } from './facets.js';

/** Reads the log as audit records, and verifies it. */
export const audit: Feature<Audit> = {
  create: createAudit,
  index: indexFacets,
  slack: async (api) => (await import('./slack.js')).auditInSlack(api),
  commands: addAudit,
};

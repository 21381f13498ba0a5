import type { Diagnostic } from '../../catalog/index.js';
import type { Feature } from '../feature.js';
import { recordLastGood } from './last-good.js';
import { reportBrokenFiles, reportRefusedConfig } from './notices.js';

export interface BrokenFiles {
  /** Tells the admins of the errors that kept an edited config out. An empty list withdraws the notice. */
  reportConfigErrors(errors: Diagnostic[]): Promise<void>;
}

/**
 * Keeps each skill's last good version, and tells the admins when a file breaks.
 * Only the bot does so: a command is run to try the files as they are.
 */
export const brokenFiles: Feature<BrokenFiles> = {
  create: (parts) => ({
    async reportConfigErrors(errors) {
      if (parts.isBot) await reportRefusedConfig(parts, errors);
    },
  }),
  async onLoad(parts) {
    if (!parts.isBot) return;
    await recordLastGood(parts);
    await reportBrokenFiles(parts);
  },
};

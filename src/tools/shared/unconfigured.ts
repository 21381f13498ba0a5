import { SkillrailError } from '../../core/errors.js';
import { listOf } from '../../core/wording.js';

/** A tool's `needs` when variables are unset, such as `tools.refund (PAY_TOKEN)`. */
export function needsOf(setting: string, missing: string[]): string | undefined {
  return missing.length > 0 ? `${setting} (${listOf(missing)})` : undefined;
}

export function unconfigured(setting: string, missing: string[]): SkillrailError {
  return new SkillrailError('not_configured', `${setting} is not configured.`, {
    fix: `Set the variables of ${needsOf(setting, missing)} in the environment or in .env.`,
  });
}

import { SkillrailError, toRunError, type RunError } from '../../core/errors.js';
import { GRANT_SCOPES, isTokenProblem, slackErrorCode } from '../client.js';

// Slack documents that part of the work may have been done when it answers with these.
const PASSING = /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$/;
const INVITE = 'Type /invite @Skillrail there.';

/** Why sending there will never work. Undefined when it may work later, or may have worked. */
export function refusalOf(error: unknown, place: string): RunError | undefined {
  if (error instanceof SkillrailError) {
    return error.code === 'unavailable' ? undefined : toRunError(error);
  }
  const code = slackErrorCode(error);
  // A bad token is an outage: once it is replaced, everything is still there to send.
  if (!code || PASSING.test(code) || isTokenProblem(code)) return undefined;
  switch (code) {
    case 'not_in_channel':
      return { code: 'failed', message: `Skillrail is not a member of ${place}.`, fix: INVITE };
    case 'channel_not_found':
      return {
        code: 'not_found',
        message: `Skillrail cannot see ${place}: it is private, a DM between people, or not there.`,
        fix: 'If it is a private channel, type /invite @Skillrail there.',
      };
    case 'is_archived':
      return {
        code: 'failed',
        message: `Nothing can be posted in ${place}, which is archived.`,
        fix: 'Unarchive it, or use another channel.',
      };
    case 'missing_scope':
      return {
        code: 'not_configured',
        message: `The Slack app lacks a scope that it needs to post in ${place}.`,
        fix: GRANT_SCOPES,
      };
    default:
      return {
        code: 'failed',
        message: `Slack refused to post this in ${place} (${code}).`,
        fix: 'Check that Skillrail may post there, and that the thread still exists.',
      };
  }
}

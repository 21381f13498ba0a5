import { SkillrailError, toRunError, type RunError } from '../../core/errors.js';
import { GRANT_SCOPES, isTokenProblem, slackErrorCode } from '../client.js';

const TRANSIENT = new Set([
  // Slack documents that part of the work may have been done when it answers with these.
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  'update_failed',
  'file_update_failed',
  // Temporary limits.
  'ratelimited',
  'rate_limited',
  'message_limit_exceeded',
  // A migration is under way.
  'team_added_to_org',
  'org_login_required',
  'external_channel_migrating',
  // The bot's network is off the allow-list. Like a bad token, that holds up every message.
  'accesslimited',
]);

const BAD_LAYOUT = /^(invalid_blocks(_format)?|msg_blocks_too_long|msg_too_long|block_mismatch)$/;

/** The first match gives the advice. */
const FIXES: [RegExp, string][] = [
  [/^storage_limit_reached$/, "Delete old files in Slack, or raise the workspace's storage."],
  [/^file_upload_size_restricted$/, 'Make a smaller file, or ask an admin to allow larger ones.'],
  [
    /^file_uploads_|^(blocked_file_type|file_type_not_allowed)$|^slack_connect_.*blocked/,
    'Ask an admin of the workspace to allow uploads of this kind.',
  ],
  [
    /_(thread_locked|non_threadable_channel)$|^(cannot_reply_to_message|thread_not_found)$/,
    'Post it outside that thread, which takes no replies.',
  ],
  [/_thread_only_channel$/, 'Post it as a reply in a thread: that channel takes nothing else.'],
  [
    /^(restricted_action|ekm_access_denied|posting_to_channel_denied|no_permission|access_denied)/,
    'Ask an admin of the workspace to let Skillrail post there, or use another channel.',
  ],
  [/^messages_tab_disabled$/, "Turn on the Messages tab under App Home in the app's settings."],
  [/^(user_disabled|user_not_found|user_not_visible)$/, 'Check the user id or email.'],
  [BAD_LAYOUT, 'Make the message shorter or simpler.'],
];

/** Slack has limits on a layout that it does not document. */
export function isBadLayout(error: unknown): boolean {
  return BAD_LAYOUT.test(slackErrorCode(error) ?? '');
}

/** The permanent reason that a send failed. Undefined if it may work later, or may have worked. */
export function refusalOf(error: unknown, place: string): RunError | undefined {
  if (error instanceof SkillrailError) {
    return error.code === 'unavailable' ? undefined : toRunError(error);
  }
  const code = slackErrorCode(error);
  // A bad token is an outage: once it is replaced, everything is still there to send.
  if (!code || TRANSIENT.has(code) || isTokenProblem(code)) return undefined;
  switch (code) {
    case 'not_in_channel':
      return {
        code: 'failed',
        message: `Skillrail is not a member of ${place}.`,
        fix: 'Type /invite @Skillrail there.',
      };
    case 'channel_not_found':
      return {
        code: 'not_found',
        message: `Skillrail cannot see ${place}: it is private, a DM between people, or not there.`,
        fix: 'In a private channel, type /invite @Skillrail. For a group DM, start one that includes Skillrail.',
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
        fix:
          FIXES.find(([codes]) => codes.test(code))?.[1] ??
          "Show an admin of the workspace Slack's code for it.",
      };
  }
}

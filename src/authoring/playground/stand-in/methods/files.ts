import { isObject } from '../../../../core/json.js';
import { acceptBlocks } from '../block-kit.js';
import { FROM_BOT } from '../messages.js';
import { TIER_4 } from '../rate-limits.js';
import { refuse } from '../refusal.js';
import type { Methods } from './method.js';

const CHANNEL_ID = /^[CGDZ][A-Z0-9]{8,}$/;

export const fileMethods: Methods = {
  'files.getUploadURLExternal': {
    scope: 'files:write',
    rate: TIER_4,
    run(args, { files }) {
      if (!(Number(args.required('length')) > 0))
        refuse('invalid_arguments', 'length must be above 0');
      return files.reserve(args.required('filename'));
    },
  },

  'files.completeUploadExternal': {
    scope: 'files:write',
    rate: TIER_4,
    run(args, { workspace, files, messages }) {
      const channel = args.optional('channel_id');
      if (channel && !CHANNEL_ID.test(channel))
        refuse('invalid_arguments', `channel_id must match ${CHANNEL_ID.source}`);
      const conversation = channel && workspace.joinedByBot(channel);
      const text = args.optional('initial_comment') ?? '';
      const givenBlocks = text ? undefined : args.json('blocks', 'invalid_blocks_format');
      const blocks = givenBlocks === undefined ? undefined : acceptBlocks(givenBlocks, 'message');
      const wanted = args.json('files');
      if (!Array.isArray(wanted) || !wanted.every(isObject))
        refuse('invalid_arguments', 'files must be a list of objects');

      const shared = wanted.map(({ id, title }) =>
        files.complete(
          typeof id === 'string' ? id : '',
          typeof title === 'string' ? title : undefined,
        ),
      );
      if (conversation) {
        messages.post(conversation, {
          ...FROM_BOT,
          text,
          ...(blocks && { blocks }),
          files: shared,
          thread_ts: args.optional('thread_ts'),
        });
      }
      return { files: shared.map(({ id, title }) => ({ id, title })) };
    },
  },
};

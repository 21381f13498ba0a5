import { refuse } from '../refusal.js';
import { APP_ID, BOT_ID, BOT_USER_ID, TEAM } from '../workspace.js';
import { chatMethods } from './chat.js';
import { conversationMethods } from './conversations.js';
import { fileMethods } from './files.js';
import { manifestMethods } from './manifest.js';
import type { Method, Methods } from './method.js';
import { peopleMethods } from './people.js';
import { viewMethods } from './views.js';

const appMethods: Methods = {
  'auth.test': {
    run: (_args, { workspace }) => ({
      url: `${workspace.url}/`,
      team: 'Playground',
      team_id: TEAM.id,
      user: workspace.botName,
      user_id: BOT_USER_ID,
      bot_id: BOT_ID,
      is_enterprise_install: false,
    }),
  },

  'bots.info': {
    scope: 'users:read',
    run(args, { workspace }) {
      if (args.required('bot') !== BOT_ID) refuse('bot_not_found');
      return { bot: { id: BOT_ID, app_id: APP_ID, user_id: BOT_USER_ID, name: workspace.botName } };
    },
  },

  'apps.connections.open': {
    token: 'app',
    run: (_args, { socket }) => ({ url: socket.issueUrl() }),
  },
};

export const methods: ReadonlyMap<string, Method> = new Map(
  Object.entries({
    ...appMethods,
    ...manifestMethods,
    ...chatMethods,
    ...conversationMethods,
    ...peopleMethods,
    ...viewMethods,
    ...fileMethods,
  }),
);

import { TIER_4 } from '../rate-limits.js';
import { refuse } from '../refusal.js';
import type { Methods } from './method.js';

export const viewMethods: Methods = {
  'views.open': {
    rate: TIER_4,
    run: (args, { views }) => ({
      view: views.open(views.redeemTrigger(args.required('trigger_id')), args.json('view')),
    }),
  },

  'views.push': {
    rate: TIER_4,
    run: (args, { views }) => ({
      view: views.push(views.redeemTrigger(args.required('trigger_id')), args.json('view')),
    }),
  },

  'views.update': {
    rate: TIER_4,
    run(args, { views }) {
      const id = args.optional('external_id') ?? args.required('view_id');
      return { view: views.update(id, args.json('view'), args.optional('hash')) };
    },
  },

  'views.publish': {
    rate: TIER_4,
    run(args, { workspace, views }) {
      if (!workspace.manifest.features?.app_home?.home_tab_enabled)
        refuse('not_enabled', 'the manifest has no Home tab');
      const user = workspace.user(args.required('user_id'));
      return { view: views.publish(user.id, args.json('view'), args.optional('hash')) };
    },
  },
};

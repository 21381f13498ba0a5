import type { Args } from '../args.js';
import type { UserSpec } from '../protocol.js';
import { TIER_2, TIER_3, TIER_4 } from '../rate-limits.js';
import { refuse } from '../refusal.js';
import { BOT_USER_ID, TEAM, teamOf, type Workspace } from '../workspace.js';
import type { Methods } from './method.js';

const DISABLED_AT = 1_700_000_000;

export const peopleMethods: Methods = {
  'users.info': {
    scope: 'users:read',
    rate: TIER_4,
    run(args, { workspace }) {
      const id = args.required('user');
      const user = id === BOT_USER_ID ? { id, name: workspace.botName } : workspace.user(id);
      return { user: describe(user, workspace) };
    },
  },

  'users.lookupByEmail': {
    scope: 'users:read.email',
    rate: TIER_3,
    run(args, { workspace }) {
      const email = args.required('email').toLowerCase();
      const user = workspace.users.find(
        (candidate) =>
          candidate.email?.toLowerCase() === email &&
          !candidate.deactivated &&
          !candidate.otherTeam,
      );
      return { user: describe(user ?? refuse('users_not_found'), workspace) };
    },
  },

  'usergroups.list': {
    scope: 'usergroups:read',
    rate: TIER_2,
    run: (args, { workspace }) => ({
      usergroups: listedGroups(args, workspace).map(({ id, handle, members, disabled }) => ({
        id,
        handle,
        name: handle,
        team_id: TEAM.id,
        date_delete: disabled ? DISABLED_AT : 0,
        ...(args.flag('include_users') && { users: members }),
      })),
    }),
  },

  'usergroups.users.list': {
    scope: 'usergroups:read',
    rate: TIER_2,
    run(args, { workspace }) {
      const id = args.required('usergroup');
      return {
        users:
          listedGroups(args, workspace).find((group) => group.id === id)?.members ??
          refuse('no_such_subteam'),
      };
    },
  },
};

function listedGroups(args: Args, { groups }: Workspace): Workspace['groups'] {
  return groups.filter(({ disabled }) => !disabled || args.flag('include_disabled'));
}

function describe(user: UserSpec, workspace: Workspace): object {
  const realName = user.realName ?? user.name;
  return {
    id: user.id,
    team_id: teamOf(user),
    name: user.name,
    real_name: realName,
    deleted: user.deactivated ?? false,
    is_bot: user.id === BOT_USER_ID,
    is_restricted: user.guest ?? false,
    is_ultra_restricted: false,
    profile: {
      real_name: realName,
      display_name: user.name,
      title: user.title ?? '',
      ...(workspace.scopes.includes('users:read.email') && { email: user.email }),
    },
  };
}

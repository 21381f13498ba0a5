import {
  servicesHolding,
  stepsOf,
  type Catalog,
  type Config,
  type Skill,
} from '../../catalog/index.js';
import type { Json } from '../../core/json.js';
import { isLiteralTree, renderTree } from '../../language/index.js';
import type { ChannelSpec, UserSpec } from './stand-in/index.js';

interface SampleWorkspace {
  users: UserSpec[];
  channels: ChannelSpec[];
  roles: Config['roles'];
}

/** People and channels made to fit the project's skills, so that each can be run, approved and refused. */
export function sampleWorkspace(config: Config, catalog: Catalog): SampleWorkspace {
  const approving = approverRoles(catalog);
  const named = [
    ...config.roles.map(({ name }) => name),
    ...catalog.skills.flatMap(({ roles }) => roles),
    ...approving,
  ];
  const all = [...new Set(['admin', ...named])].filter((role) => role !== 'everyone');
  const everyday = all.filter((role) => role !== 'admin' && !approving.includes(role));

  const people: { id: string; name: string; roles: string[]; guest?: boolean }[] = [
    { id: 'U0MEMBER', name: 'Sample Member', roles: everyday },
    { id: 'U0LEAD', name: 'Sample Lead', roles: all.filter((role) => role !== 'admin') },
    { id: 'U0ADMIN', name: 'Sample Admin', roles: all },
    { id: 'U0ADMIN2', name: 'Second Admin', roles: all },
    { id: 'U0NEWCOMER', name: 'Sample Newcomer', roles: [] },
    { id: 'U0GUEST', name: 'Sample Guest', roles: [], guest: true },
  ];

  return {
    users: people.map(({ id, name, roles, guest }) => {
      const handle = name.toLowerCase().replace(' ', '.');
      const title = guest
        ? 'guest'
        : roles.includes('admin')
          ? 'admin'
          : roles.join(', ') || 'no role';
      return { id, name: handle, realName: name, email: `${handle}@example.com`, title, guest };
    }),
    channels: [...new Set(['general', ...namedChannels(catalog)])].map((name) => ({ name })),
    roles: all.map((name) => ({
      name,
      members: [
        ...people.filter(({ roles }) => roles.includes(name)).map(({ id }) => id),
        ...servicesHolding(name, config),
      ],
    })),
  };
}

function approverRoles({ skills, policies }: Catalog): string[] {
  const rules = [
    ...policies.flatMap((policy) => policy.rules),
    ...skills.flatMap((skill) => skill.policies),
  ];
  return [
    ...rules
      .filter(({ action }) => action === 'REQUIRE_APPROVAL')
      .map(({ approverRole }) => approverRole),
    ...skills.flatMap((skill) => [
      ...skill.constraints.requiredApprovals.map(({ role }) => role),
      ...stepsOf([...skill.steps, ...skill.finally]).flatMap(
        ({ approval }) => approval?.role ?? [],
      ),
    ]),
  ];
}

function namedChannels({ skills }: Catalog): string[] {
  const posted = ({ steps, finally: cleanup }: Skill): Json[] =>
    stepsOf([...steps, ...cleanup]).flatMap((step) => {
      const channel = step.kind === 'tool' ? step.arguments.channel : undefined;
      return channel && isLiteralTree(channel) ? [renderTree(channel, {})] : [];
    });
  return skills
    .flatMap((skill) => [
      ...skill.triggers.map(({ channel }) => channel),
      ...posted(skill),
      skill.onFailure,
    ])
    .flatMap((name) => (typeof name === 'string' && name.startsWith('#') ? [name.slice(1)] : []));
}

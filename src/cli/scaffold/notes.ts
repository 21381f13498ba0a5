import { settingsNeeded, type Catalog, type Config, type Skill } from '../../catalog/index.js';
import { listOf } from '../../core/wording.js';

/** Lists the setup that these skills still need. */
export function setUpNotes(config: Config, catalog: Catalog, names: string[]): string[] {
  const skills = catalog.skills.filter(({ name }) => names.includes(name));
  const withheld = catalog.withheld.filter((name) => names.includes(name));
  const held = config.roles.filter(({ members }) => members.length > 0).map(({ name }) => name);
  const vacant = skills.flatMap(rolesOf).filter((role) => ![...held, 'everyone'].includes(role));
  const { essential, optional } = settingsNeeded(skills.flatMap(({ needs }) => needs));
  return [
    ...note(withheld, (list) => `See "skillrail validate" for why ${list} cannot load here.`),
    ...note(vacant, (list) => `Under "roles" in the config, give members to ${list}.`),
    ...note(essential, (list) => `Set up ${list} in the config: runs are refused until then.`),
    ...note(optional, (list) => `Some steps also need ${list}.`),
  ];
}

function note(items: string[], sentence: (list: string) => string): string[] {
  return items.length > 0 ? [sentence(listOf([...new Set(items)]))] : [];
}

function rolesOf({ roles, policies }: Skill): string[] {
  const approvals = policies.filter(({ action }) => action === 'REQUIRE_APPROVAL');
  return [...roles, ...approvals.map(({ approverRole }) => approverRole)];
}

import { PLACEHOLDER } from '../../catalog/index.js';
import { count } from '../../core/wording.js';
import { listSome } from '../shared/list-some.js';
import type { Fields } from './stores/fields.js';
import { environmentsIn, nameIsIn, ownerOfName, valueIsIn } from './stores/names.js';
import type { Search, Tally } from './stores/store.js';

const MAX_NAMES_SHOWN = 5;

/** The tallies that belong to the workload. If there are none, the last note says why. */
export interface Scope {
  tallies: Tally[];
  notes: string[];
}

interface ScopeContext extends Pick<Search, 'workload' | 'ownLocation'> {
  fields: Fields;
  /** True if the cluster, tenant or index that was searched serves only this environment. */
  isSingleEnvironment: boolean;
  errorsIn(tallies: Tally[]): number;
}

export function filterByService(all: Tally[], context: ScopeContext): Scope {
  const { workload, fields, ownLocation } = context;
  const { service } = workload;
  const names = [...fields.service, ...fields.workload];
  const ownerBy = (tally: Tally, field: string): Tally['owner'] =>
    ownerOfName(tally.values[field] ?? '', service);
  // Ignore fields that never hold the service's name: they may hold a team's name instead.
  const serviceFields = names.filter((field) =>
    all.some((tally) => ownerBy(tally, field) === 'own'),
  );
  const isOwnByField = (tally: Tally): boolean | undefined => {
    const field = names.find(
      (name) =>
        tally.values[name] && (serviceFields.includes(name) || ownerBy(tally, name) === 'sibling'),
    );
    if (!field) return undefined;
    const outranksLocation = fields.service.includes(field) || tally.owner !== 'sibling';
    return ownerBy(tally, field) === 'own' && outranksLocation;
  };

  // In the service's own index or selector, its lines may use one other name, but not several.
  const isInOwnLocation = ({ owner }: Tally): boolean =>
    owner === 'own' || (!!ownLocation && owner === 'shared');
  const nameOf = (tally: Tally): string | undefined =>
    firstOf(tally, tally.owner === 'own' ? fields.service : names);
  const found = new Set(all.filter(isInOwnLocation).flatMap((tally) => nameOf(tally) ?? []));
  const written = ownLocation?.replaceAll(PLACEHOLDER, service).split(/[^\w.-]+/) ?? [];
  const isOwnByLocation = (tally: Tally): boolean => {
    if (!isInOwnLocation(tally)) return false;
    const name = nameOf(tally);
    if (name && written.includes(name)) return true;
    const belongsElsewhere =
      isOwnByField(tally) === false && (!ownLocation || serviceFields.length > 0);
    return !belongsElsewhere && (!name || found.size === 1);
  };

  const tallies = all.filter((tally) => isOwnByField(tally) || isOwnByLocation(tally));
  if (tallies.length === 0 && found.size > 0)
    return {
      tallies,
      notes: [`The lines found are of ${listNames(found)}, and none is of ${service}.`],
    };
  const alias = tallies
    .flatMap((tally) => (!isOwnByField(tally) && nameOf(tally)) || [])
    .find((name) => !written.includes(name));
  return { tallies, notes: alias ? [`The lines of ${alias} are counted as ${service}'s.`] : [] };
}

export function filterByEnvironment(all: Tally[], context: ScopeContext): Scope {
  const { workload, fields, isSingleEnvironment } = context;
  const { service, environment } = workload;
  const namesOf = (tally: Tally): string[] => [
    tally.hint,
    ...[fields.namespace, fields.cluster].flatMap((names) => firstOf(tally, names) ?? []),
  ];
  const named = new Set(
    all.flatMap((tally) => {
      const byName = namesOf(tally).flatMap(environmentsIn);
      const value = firstOf(tally, fields.environment);
      return byName.length > 0 || !value ? byName : (environmentsIn(value)[0] ?? value);
    }),
  );
  if (!environment) {
    const note = `No environment is given, so ${listNames(named)} are counted together.`;
    return { tallies: all, notes: named.size > 1 ? [note] : [] };
  }

  // Any mismatch outweighs a match, because staging often runs with NODE_ENV=production.
  const verdictOn = (tally: Tally): boolean | undefined => {
    const value = firstOf(tally, fields.environment);
    const verdicts = [
      value ? valueIsIn(value, environment) : undefined,
      ...namesOf(tally).map((name) => {
        const verdict = nameIsIn(name, environment);
        // The alert's namespace counts as its environment, whatever the namespace is called.
        return name === workload.namespace ? verdict || undefined : verdict;
      }),
    ];
    return verdicts.includes(false)
      ? false
      : verdicts.includes(true) || isSingleEnvironment || undefined;
  };
  const inside = all.filter((tally) => verdictOn(tally));
  const unsure = all.filter((tally) => verdictOn(tally) === undefined);
  if (inside.length > 0) {
    const left = context.errorsIn(unsure);
    if (left > 0 && context.errorsIn(inside) === 0) {
      const reason = `${service} has ${count(left, 'error')} whose environment could not be told, and none known to be from ${environment}.`;
      return { tallies: [], notes: [reason] };
    }
    const note = `Left out: ${count(left, 'error')} whose environment could not be told.`;
    return { tallies: inside, notes: left > 0 ? [note] : [] };
  }
  const note =
    unsure.length > 0
      ? `The lines counted do not say whether they are from ${environment}.`
      : `${service} has lines from ${listNames(named)}, but none from ${environment}.`;
  return { tallies: unsure, notes: [note] };
}

export function filterByNamespace(all: Tally[], { workload, fields }: ScopeContext): Scope {
  const { service, environment, namespace } = workload;
  const namespaceOf = (tally: Tally): string | undefined => firstOf(tally, fields.namespace);
  const named = new Set(all.flatMap((tally) => namespaceOf(tally) ?? []));
  if (!namespace || named.size === 0) return { tallies: all, notes: [] };
  if (!named.has(namespace)) {
    const note = `${service}'s lines are from ${listNames(named)}, and none is from the namespace ${namespace}.`;
    // The namespace may be a prober's, so ignore it if an environment narrows the search.
    return { tallies: environment ? all : [], notes: [note] };
  }
  return {
    tallies: all.filter((tally) => (namespaceOf(tally) ?? namespace) === namespace),
    notes: [],
  };
}

export function firstOf({ values }: Pick<Tally, 'values'>, fields: string[]): string | undefined {
  return fields.map((field) => values[field]).find((value) => value?.trim());
}

export function listNames(names: Set<string>): string {
  return listSome([...names].sort(), MAX_NAMES_SHOWN);
}

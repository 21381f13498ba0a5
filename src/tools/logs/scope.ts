import { PLACEHOLDER } from '../../catalog/index.js';
import { count } from '../../core/wording.js';
import { listSome } from '../shared/list-some.js';
import type { Fields } from './stores/fields.js';
import { environmentsIn, nameIsIn, ownerOfName, valueIsIn } from './stores/names.js';
import type { Search, Tally } from './stores/store.js';

const MOST_NAMES = 5;

/** The tallies that belong to the workload. If there are none, the last note says why. */
export interface Scope {
  tallies: Tally[];
  notes: string[];
}

interface Scoping extends Pick<Search, 'workload' | 'ownPlace'> {
  fields: Fields;
  /** True if the cluster, tenant or index that was searched serves only this environment. */
  isOwnSite: boolean;
  errorsIn(tallies: Tally[]): number;
}

export function keepToService(all: Tally[], scoping: Scoping): Scope {
  const { workload, fields, ownPlace } = scoping;
  const { service } = workload;
  const names = [...fields.service, ...fields.workload];
  const ownerBy = (tally: Tally, field: string): Tally['owner'] =>
    ownerOfName(tally.values[field] ?? '', service);
  // Ignore fields that never hold the service's name: they may hold a team's name instead.
  const telling = names.filter((field) => all.some((tally) => ownerBy(tally, field) === 'own'));
  const isOwnByField = (tally: Tally): boolean | undefined => {
    const field = names.find(
      (name) =>
        tally.values[name] && (telling.includes(name) || ownerBy(tally, name) === 'sibling'),
    );
    if (!field) return undefined;
    const outranksPlace = fields.service.includes(field) || tally.owner !== 'sibling';
    return ownerBy(tally, field) === 'own' && outranksPlace;
  };

  // In the service's own index or selector, its lines may use one other name, but not several.
  const isInOwnPlace = ({ owner }: Tally): boolean =>
    owner === 'own' || (!!ownPlace && owner === 'shared');
  const nameOf = (tally: Tally): string | undefined =>
    firstOf(tally, tally.owner === 'own' ? fields.service : names);
  const found = new Set(all.filter(isInOwnPlace).flatMap((tally) => nameOf(tally) ?? []));
  const written = ownPlace?.replaceAll(PLACEHOLDER, service).split(/[^\w.-]+/) ?? [];
  const isOwnByPlace = (tally: Tally): boolean => {
    if (!isInOwnPlace(tally)) return false;
    const name = nameOf(tally);
    if (name && written.includes(name)) return true;
    const isDisowned = isOwnByField(tally) === false && (!ownPlace || telling.length > 0);
    return !isDisowned && (!name || found.size === 1);
  };

  const tallies = all.filter((tally) => isOwnByField(tally) || isOwnByPlace(tally));
  if (tallies.length === 0 && found.size > 0)
    return { tallies, notes: [`The lines found are of ${few(found)}, and none is of ${service}.`] };
  const alias = tallies
    .flatMap((tally) => (!isOwnByField(tally) && nameOf(tally)) || [])
    .find((name) => !written.includes(name));
  return { tallies, notes: alias ? [`The lines of ${alias} are taken for ${service}'s.`] : [] };
}

export function keepToEnvironment(all: Tally[], scoping: Scoping): Scope {
  const { workload, fields, isOwnSite } = scoping;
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
    const note = `No environment is given, so ${few(named)} are counted together.`;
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
    return verdicts.includes(false) ? false : verdicts.includes(true) || isOwnSite || undefined;
  };
  const inside = all.filter((tally) => verdictOn(tally));
  const unsure = all.filter((tally) => verdictOn(tally) === undefined);
  if (inside.length > 0) {
    const left = scoping.errorsIn(unsure);
    if (left > 0 && scoping.errorsIn(inside) === 0) {
      const reason = `${service} has ${count(left, 'error')} whose environment could not be told, and none known to be from ${environment}.`;
      return { tallies: [], notes: [reason] };
    }
    const note = `Left out: ${count(left, 'error')} whose environment could not be told.`;
    return { tallies: inside, notes: left > 0 ? [note] : [] };
  }
  const note =
    unsure.length > 0
      ? `The lines counted do not say whether they are from ${environment}.`
      : `${service} has lines from ${few(named)}, but none from ${environment}.`;
  return { tallies: unsure, notes: [note] };
}

export function keepToNamespace(all: Tally[], { workload, fields }: Scoping): Scope {
  const { service, environment, namespace } = workload;
  const namespaceOf = (tally: Tally): string | undefined => firstOf(tally, fields.namespace);
  const named = new Set(all.flatMap((tally) => namespaceOf(tally) ?? []));
  if (!namespace || named.size === 0) return { tallies: all, notes: [] };
  if (!named.has(namespace)) {
    const note = `${service}'s lines are from ${few(named)}, and none is from the namespace ${namespace}.`;
    // The alert's namespace may be its prober's. Ignore it only if an environment narrows the
    // search.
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

export function few(names: Set<string>): string {
  return listSome([...names].sort(), MOST_NAMES);
}

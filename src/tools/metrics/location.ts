import {
  namesOfEnvironment,
  namesOtherEnvironment,
  sameEnvironment,
} from '../../core/environment.js';
import { SkillrailError } from '../../core/errors.js';
import { listOf } from '../../core/wording.js';
import type { Target } from './signals.js';

export type Labels = Record<string, string>;

const LOCATION_PARTS = ['environment', 'namespace', 'cluster'] as const;
/** The candidate labels for each part of a location. The first one that a series has is used. */
export type LocationLabels = Record<(typeof LOCATION_PARTS)[number], string[]>;

/**
 * Keeps the label sets in the target's environment, namespace and cluster. Throws if all are
 * elsewhere, or if several locations match and the target does not choose one.
 */
export function filterByLocation(found: Labels[], names: LocationLabels, target: Target): Labels[] {
  const at = (labels: Labels, part: keyof LocationLabels): string =>
    names[part].map((name) => labels[name]).find(Boolean) ?? '';
  const locationsOf = (some: Labels[]): string[] => [
    ...new Set(
      some.map((labels) => LOCATION_PARTS.flatMap((part) => at(labels, part) || []).join('/')),
    ),
  ];
  const { environment } = target;

  const isElsewhere = (labels: Labels): boolean =>
    LOCATION_PARTS.some((part) => {
      const [has, wanted] = [at(labels, part), target[part]];
      if (has && wanted) return !sameEnvironment(has, wanted);
      return !!environment && !at(labels, 'environment') && namesOtherEnvironment(has, environment);
    });
  const namesEnvironment = (labels: Labels): boolean =>
    !!environment &&
    LOCATION_PARTS.flatMap((part) => [
      at(labels, part),
      ...at(labels, part).split(/[^a-z]+/i),
    ]).some((word) => namesOfEnvironment(environment).includes(word.toLowerCase()));

  const possible = found.filter((labels) => !isElsewhere(labels));
  const certain = possible.filter(namesEnvironment);
  if (certain.length > 0) return certain;
  const locations = locationsOf(possible);
  if (locations.length === 1 || found.length === 0) return possible;
  const shown = listOf(
    (locations.length > 0 ? locations : locationsOf(found))
      .slice(0, 5)
      .map((location) => location || 'an unnamed place'),
  );
  throw new SkillrailError(
    'not_found',
    locations.length > 0
      ? `${target.service} has metrics in ${shown}, and nothing says which is meant.`
      : `${target.service} has metrics only in ${shown}.`,
  );
}

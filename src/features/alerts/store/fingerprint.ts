// An alert's fingerprint is `group.trait.trait~detail`, each part a hash. Only the group is
// required.

/** The prefix common to a whole group, of a fingerprint or of a key that ends with one. */
function groupOf(key: string): string {
  return key.replace(/[.~].*/, '');
}

/**
 * A range that holds a group's keys in any collation. An index can serve a range, but not `LIKE`.
 */
export function rangeOfGroup(key: string): { from: string; to: string } {
  const from = groupOf(key);
  const last = parseInt(from.slice(-1), 36);
  return { from, to: from.slice(0, -1) + (last + 1).toString(36) };
}

/** The open alerts that a resolve ends. The resolve may have more or fewer traits than they do. */
export function alertsResolvedBy(resolve: string, open: string[]): string[] {
  const group = open.filter((key) => groupOf(key) === groupOf(resolve));
  const related = group.filter((key) => covers(key, resolve) || covers(resolve, key));
  if (/~./.test(resolve) && group.includes(resolve)) return [resolve];
  if (resolve.includes('~')) return related;
  // An open alert with fewer traits stood for several problems, so the resolve ends all of those.
  return group.filter((key) => related.some((wider) => covers(wider, key)));
}

function covers(wider: string, narrower: string): boolean {
  const traitsOf = (key: string): string[] => key.replace(/~.*/, '').split('.').slice(1);
  return traitsOf(wider).every((trait) => traitsOf(narrower).includes(trait));
}

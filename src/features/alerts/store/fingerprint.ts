// A fingerprint is `group.trait.trait~detail`, each a hash. Only the group is always there.

/** The start that a fingerprint, or a key that ends with one, shares with the rest of its group. */
function groupOf(key: string): string {
  return key.replace(/[.~].*/, '');
}

/** Bounds that hold a group's keys in any collation, which an index can use and `LIKE` cannot. */
export function rangeOfGroup(key: string): { from: string; to: string } {
  const from = groupOf(key);
  const last = parseInt(from.slice(-1), 36);
  return { from, to: from.slice(0, -1) + (last + 1).toString(36) };
}

/** The open alerts that a resolve ends. Its post may say more or less of a problem than theirs did. */
export function endedBy(resolve: string, open: string[]): string[] {
  const group = open.filter((key) => groupOf(key) === groupOf(resolve));
  const related = group.filter((key) => covers(key, resolve) || covers(resolve, key));
  if (/~./.test(resolve) && group.includes(resolve)) return [resolve];
  if (resolve.includes('~')) return related;
  // A group's post with fewer traits stood for several problems, and a resolve is of the whole group.
  return group.filter((key) => related.some((wider) => covers(wider, key)));
}

function covers(wider: string, narrower: string): boolean {
  const traitsOf = (key: string): string[] => key.replace(/~.*/, '').split('.').slice(1);
  return traitsOf(wider).every((trait) => traitsOf(narrower).includes(trait));
}

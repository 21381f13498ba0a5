import { Type, type Static } from 'typebox';

/** Generated suffixes have no vowels or have a digit, unlike a word such as `worker`. */
const GENERATED_SUFFIX = /^([^aeiou]+|.*\d.*)$/;
const NAME_LABELS = ['app.kubernetes.io/name', 'app', 'k8s-app'];

export const Workload = Type.Optional(
  Type.String({
    minLength: 1,
    description:
      "Only what belongs to the Deployment, StatefulSet, DaemonSet or CronJob of this name, or if it has no pods, to those whose pods' app label is this.",
  }),
);

/** The metadata that identifies a pod's workload. */
export const Ownership = Type.Object({
  name: Type.String(),
  labels: Type.Optional(Type.Record(Type.String(), Type.String())),
  ownerReferences: Type.Optional(
    Type.Array(Type.Object({ kind: Type.String(), name: Type.String() })),
  ),
});
type Ownership = Static<typeof Ownership>;

/** The workload that owns a pod, skipping the intermediate ReplicaSet or scheduled Job. */
export function ownerOf({ labels = {}, ownerReferences = [] }: Ownership): string | null {
  const owner = ownerReferences.find(({ kind }) => kind !== 'Node');
  if (!owner) return null;
  const { kind, name } = owner;
  if (kind === 'Job') return name.replace(/-\d{8}$/, '');
  if (kind !== 'ReplicaSet') return name;
  const last = name.slice(name.lastIndexOf('-') + 1);
  const isHash = last === labels['pod-template-hash'] || isGenerated(last);
  return isHash ? name.replace(/-[^-]+$/, '') : name;
}

/**
 * Selects a workload's pods by owner, and only then by label. A Helm chart gives `checkout` and
 * `checkout-worker` the same labels, but may also name its only workload `shop-checkout`.
 */
export function podsOf<T extends { metadata: Ownership }>(workload: string, pods: T[]): T[] {
  const wanted = workload.toLowerCase();
  const isLabelled = ({ metadata: { labels = {} } }: T): boolean =>
    NAME_LABELS.some((label) => labels[label]?.toLowerCase() === wanted);
  const owned = pods.filter((pod) => {
    const owner = ownerOf(pod.metadata);
    if (owner) return owner === wanted;
    return isNamedAfter(wanted, 'Pod', pod.metadata.name) || isLabelled(pod);
  });
  return owned.length > 0 ? owned : pods.filter(isLabelled);
}

/** Returns a test for a workload's objects by kind and name, which is all that an event has. */
export function objectsOf(
  workload: string,
  pods: { metadata: Ownership }[],
): (kind: string, name: string) => boolean {
  const own = podsOf(workload, pods).map(({ metadata }) => metadata);
  const owners = new Set([workload.toLowerCase(), ...own.flatMap((pod) => ownerOf(pod) ?? [])]);
  const isOwn = new Map(pods.map(({ metadata }) => [metadata.name, false]));
  for (const { name } of own) isOwn.set(name, true);
  // An event can outlive its pod, so fall back to the name.
  return (kind, name) =>
    (kind === 'Pod' ? isOwn.get(name) : undefined) ??
    [...owners].some((owner) => isNamedAfter(owner, kind, name));
}

function isNamedAfter(workload: string, kind: string, name: string): boolean {
  if (name === workload) return true;
  if (!name.startsWith(`${workload}-`)) return false;
  const [first = '', ...rest] = name.slice(workload.length + 1).split('-');
  if (kind === 'ReplicaSet' || kind === 'Job') return rest.length === 0 && isGenerated(first);
  if (kind !== 'Pod') return false;
  if (rest.length === 0) return /^\d+$/.test(first) || isGenerated(first);
  return rest.length === 1 && isGenerated(first) && rest[0]?.length === 5;
}

function isGenerated(part: string): boolean {
  return part.length >= 5 && part.length <= 10 && GENERATED_SUFFIX.test(part);
}

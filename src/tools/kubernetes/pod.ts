import { Type, type Static } from 'typebox';
import { NullableString } from '../shared/schemas.js';
import { ownerOf, Ownership } from './workload.js';

/** Reasons that a healthy container reports while another container is failing. */
const HARMLESS_REASONS = ['Completed', 'PodInitializing'];

const Text = Type.Optional(Type.String());
const Ending = Type.Object({
  exitCode: Type.Integer(),
  reason: Text,
  finishedAt: Type.Optional(NullableString),
});
const State = Type.Object({
  running: Type.Optional(Type.Object({})),
  waiting: Type.Optional(Type.Object({ reason: Text, message: Text })),
  terminated: Type.Optional(Ending),
});
const ContainerStatus = Type.Object({
  name: Type.String(),
  image: Type.String(),
  ready: Type.Boolean(),
  restartCount: Type.Integer(),
  state: Type.Optional(State),
  lastState: Type.Optional(State),
});
const ContainerSpecs = Type.Array(
  Type.Object({
    name: Type.String(),
    resources: Type.Optional(Type.Object({ limits: Type.Optional(Type.Object({ memory: Text })) })),
  }),
);

/** The only pod fields that are read. The rest of the spec and the annotations may hold secrets. */
export const ApiPod = Type.Object({
  metadata: Type.Object({
    ...Ownership.properties,
    creationTimestamp: Text,
    deletionTimestamp: Text,
  }),
  spec: Type.Object({
    nodeName: Text,
    initContainers: Type.Optional(ContainerSpecs),
    containers: Type.Optional(ContainerSpecs),
  }),
  status: Type.Object({
    phase: Text,
    reason: Text,
    message: Text,
    startTime: Text,
    conditions: Type.Optional(
      Type.Array(
        Type.Object({
          type: Type.String(),
          status: Type.String(),
          reason: Text,
          message: Text,
          lastTransitionTime: Type.Optional(NullableString),
        }),
      ),
    ),
    initContainerStatuses: Type.Optional(Type.Array(ContainerStatus)),
    containerStatuses: Type.Optional(Type.Array(ContainerStatus)),
  }),
});

type ApiPod = Static<typeof ApiPod>;

const Container = Type.Object({
  name: Type.String(),
  init: Type.Optional(Type.Boolean()),
  image: Type.String(),
  memory_limit: Type.Optional(NullableString),
  ready: Type.Boolean(),
  restarts: Type.Integer(),
  reason: NullableString,
  message: NullableString,
  last_exit: Type.Union([
    Type.Object({ code: Type.Integer(), reason: NullableString, at: NullableString }),
    Type.Null(),
  ]),
});

export const Pod = Type.Object({
  name: Type.String(),
  workload: Type.Optional(NullableString),
  phase: Type.String(),
  ready: Type.Boolean(),
  restarts: Type.Integer(),
  problem: Type.Union([Type.String(), Type.Null()], {
    description: 'Why it is not serving, such as CrashLoopBackOff. Null if it is, or has finished.',
  }),
  message: Type.Optional(NullableString),
  node: NullableString,
  created_at: NullableString,
  failed_at: Type.Optional(
    Type.Union(NullableString.anyOf, {
      description: 'When it failed for good, as by an eviction.',
    }),
  ),
  containers: Type.Array(Container),
});
export type Pod = Static<typeof Pod>;

export function summarisePod(pod: ApiPod): Pod {
  const { metadata, spec, status } = pod;
  const { phase = 'Unknown', conditions = [] } = status;
  const troubledInitContainers = (status.initContainerStatuses ?? []).filter(
    ({ state, restartCount }) => state?.terminated?.exitCode !== 0 || restartCount > 0,
  );
  const containers = [
    ...troubledInitContainers.map((one) => summariseContainer(one, spec.initContainers, true)),
    ...(status.containerStatuses ?? []).map((one) =>
      summariseContainer(one, spec.containers, false),
    ),
  ];
  const ready = conditions.some(({ type, status }) => type === 'Ready' && status === 'True');
  const cause = [
    metadata.deletionTimestamp ? { reason: 'Terminating', message: null } : status,
    ...containers.filter(({ reason }) => !HARMLESS_REASONS.includes(reason ?? '')),
    ...conditions.filter(({ status }) => status === 'False'),
  ].find(({ reason }) => reason);
  const isHealthy = ready || phase === 'Succeeded';
  return {
    name: metadata.name,
    workload: ownerOf(metadata),
    phase,
    ready,
    restarts: containers.reduce((sum, { restarts }) => sum + restarts, 0),
    problem: isHealthy ? null : (cause?.reason ?? 'NotReady'),
    message: isHealthy ? null : (cause?.message ?? null),
    node: spec.nodeName ?? null,
    created_at: metadata.creationTimestamp ?? null,
    failed_at: phase === 'Failed' ? failedAt(pod, containers) : null,
    containers,
  };
}

/** Sorts failing pods first, then by time, because failed pods stay listed for days. */
export function worstFirst(a: Pod, b: Pod): number {
  const isFailing = ({ problem, phase }: Pod): number => Number(!!problem && phase !== 'Failed');
  const lastFailureAt = ({ failed_at, containers }: Pod): number => {
    const exits = containers.map(({ last_exit: exit }) => (exit?.code ? exit.at : null));
    return Date.parse(latest([failed_at, ...exits]) ?? '') || 0;
  };
  return (
    isFailing(b) - isFailing(a) ||
    lastFailureAt(b) - lastFailureAt(a) ||
    Number(!a.problem) - Number(!b.problem) ||
    b.restarts - a.restarts
  );
}

/** Kubernetes does not record when a pod failed. A rejected pod has only a start time. */
function failedAt({ metadata, status }: ApiPod, containers: Pod['containers']): string | null {
  const changes = (status.conditions ?? []).map(({ lastTransitionTime }) => lastTransitionTime);
  const exits = containers.map(({ last_exit }) => last_exit?.at);
  return latest([...changes, ...exits]) ?? status.startTime ?? metadata.creationTimestamp ?? null;
}

function latest(times: (string | null | undefined)[]): string | undefined {
  return times.flatMap((time) => time ?? []).sort((a, b) => Date.parse(b) - Date.parse(a))[0];
}

function summariseContainer(
  status: Static<typeof ContainerStatus>,
  specs: Static<typeof ContainerSpecs> | undefined,
  init: boolean,
): Static<typeof Container> {
  const { name, image, ready, restartCount, state, lastState } = status;
  // For an init container that eventually succeeded, report the earlier failure.
  const exits = [state?.terminated, lastState?.terminated].filter((one) => !!one);
  const exit = (init && exits.find(({ exitCode }) => exitCode !== 0)) || exits[0];
  return {
    name,
    init,
    image,
    memory_limit: specs?.find((spec) => spec.name === name)?.resources?.limits?.memory ?? null,
    ready,
    restarts: restartCount,
    reason: (state?.waiting ?? state?.terminated)?.reason ?? null,
    message: state?.waiting?.message ?? null,
    last_exit: exit
      ? { code: exit.exitCode, reason: exit.reason ?? null, at: exit.finishedAt ?? null }
      : null,
  };
}

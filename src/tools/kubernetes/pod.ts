import { Type, type Static } from 'typebox';
import { MaybeText } from './api.js';

const Text = Type.Optional(Type.String());
const Ending = Type.Object({
  exitCode: Type.Integer(),
  reason: Text,
  finishedAt: Type.Optional(MaybeText),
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

/** All that is taken from a pod. Its spec and annotations can hold the values of variables. */
export const ApiPod = Type.Object({
  metadata: Type.Object({ name: Type.String(), creationTimestamp: Text, deletionTimestamp: Text }),
  spec: Type.Object({ nodeName: Text }),
  status: Type.Object({
    phase: Text,
    reason: Text,
    conditions: Type.Optional(
      Type.Array(Type.Object({ type: Type.String(), status: Type.String(), reason: Text })),
    ),
    initContainerStatuses: Type.Optional(Type.Array(ContainerStatus)),
    containerStatuses: Type.Optional(Type.Array(ContainerStatus)),
  }),
});

const Container = Type.Object({
  name: Type.String(),
  image: Type.String(),
  ready: Type.Boolean(),
  restarts: Type.Integer(),
  reason: MaybeText,
  message: MaybeText,
  last_exit: Type.Union([
    Type.Object({ code: Type.Integer(), reason: MaybeText, at: MaybeText }),
    Type.Null(),
  ]),
});

export const Pod = Type.Object({
  name: Type.String(),
  phase: Type.String(),
  ready: Type.Boolean(),
  restarts: Type.Integer(),
  problem: Type.Union([Type.String(), Type.Null()], {
    description: 'Why it is not serving, such as CrashLoopBackOff. Null if it is, or has finished.',
  }),
  node: MaybeText,
  created_at: MaybeText,
  containers: Type.Array(Container),
});

export function summarisePod(pod: Static<typeof ApiPod>): Static<typeof Pod> {
  const { metadata, spec, status } = pod;
  const { phase = 'Unknown', conditions = [] } = status;
  const unfinishedSetup = (status.initContainerStatuses ?? []).filter(
    ({ state }) => state?.terminated?.exitCode !== 0,
  );
  const containers = [...unfinishedSetup, ...(status.containerStatuses ?? [])].map(
    summariseContainer,
  );
  const ready = conditions.some(({ type, status }) => type === 'Ready' && status === 'True');
  const cause = metadata.deletionTimestamp
    ? 'Terminating'
    : (status.reason ??
      containers.find(({ reason }) => reason)?.reason ??
      conditions.find(({ status, reason }) => status === 'False' && reason)?.reason);
  return {
    name: metadata.name,
    phase,
    ready,
    restarts: containers.reduce((sum, { restarts }) => sum + restarts, 0),
    problem: ready || phase === 'Succeeded' ? null : (cause ?? 'NotReady'),
    node: spec.nodeName ?? null,
    created_at: metadata.creationTimestamp ?? null,
    containers,
  };
}

function summariseContainer(status: Static<typeof ContainerStatus>): Static<typeof Container> {
  const { name, image, ready, restartCount, state, lastState } = status;
  const exit = state?.terminated ?? lastState?.terminated;
  return {
    name,
    image,
    ready,
    restarts: restartCount,
    reason: (state?.waiting ?? state?.terminated)?.reason ?? null,
    message: state?.waiting?.message ?? null,
    last_exit: exit
      ? { code: exit.exitCode, reason: exit.reason ?? null, at: exit.finishedAt ?? null }
      : null,
  };
}

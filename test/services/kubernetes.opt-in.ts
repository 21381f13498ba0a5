// No jest project includes this file. docs/tested.md has its command.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { proxiedFetch } from '../../src/tools/index.js';
import { runWorkflow } from '../skills/restart-workflow.js';
import { eventually, skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';
import { failureOf, openTool } from '../tools/http/fake-service.js';
import { startServer } from './http-server.js';
import { freePort, HOST } from './local-servers.js';

const VALUE = 'plain-old-value';
const shop = { namespace: 'shop' };
const trusting = proxiedFetch({});
const stops = [];
const prefix = process.env.KUBERNETES_PREFIX;
let folder, url, ca;

async function send(method, path, body, api = 'api/v1') {
  const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
  const headers = { authorization: 'Bearer admin-token', 'content-type': type };
  const response = await trusting(`${url}/${api}/namespaces${path}`, {
    method,
    headers,
    body: JSON.stringify(body),
    ca,
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function call(name, input, fetch = trusting) {
  const kubernetes = { url, token: 'admin-token', ca_file: join(folder, 'ca.pem') };
  return openTool(name, { kubernetes }, { fetch }).call({ ...shop, ...input });
}

/** An API server, its store and its controllers. There is no node, so pods are only records. */
beforeAll(async () => {
  if (!prefix)
    throw new Error(
      'Set KUBERNETES_PREFIX to a conda environment with kubernetes-server, kubernetes-client and etcd.',
    );
  folder = mkdtempSync(join(tmpdir(), 'skillrail-kubernetes-'));
  const newCertificate = `req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:${HOST} -keyout key.pem -out ca.pem`;
  execFileSync('openssl', newCertificate.split(' '), { cwd: folder, stdio: 'ignore' });
  ca = readFileSync(join(folder, 'ca.pem'), 'utf8');
  writeFileSync(join(folder, 'tokens.csv'), 'admin-token,admin,1,system:masters\n');
  const start = async (program, flags, options) =>
    stops.unshift(
      await startServer(
        join(prefix, 'bin', program),
        Object.entries<string>(flags).map(([name, value]) => `--${name}=${value}`),
        { cwd: folder, env: {}, ...options },
      ),
    );

  const [store, peers] = [
    `http://${HOST}:${await freePort()}`,
    `http://${HOST}:${await freePort()}`,
  ];
  await start(
    'etcd',
    {
      'listen-client-urls': store,
      'advertise-client-urls': store,
      'listen-peer-urls': peers,
      'initial-advertise-peer-urls': peers,
      'initial-cluster': `default=${peers}`,
    },
    { readyUrl: `${store}/health` },
  );
  const port = await freePort();
  url = `https://${HOST}:${port}`;
  await start(
    'kube-apiserver',
    {
      'etcd-servers': store,
      'bind-address': HOST,
      'advertise-address': HOST,
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'tls-cert-file': 'ca.pem',
      'tls-private-key-file': 'key.pem',
      'token-auth-file': 'tokens.csv',
      'authorization-mode': 'RBAC',
      'service-account-issuer': url,
      'service-account-key-file': 'key.pem',
      'service-account-signing-key-file': 'key.pem',
      'disable-admission-plugins': 'ServiceAccount',
    },
    { readyUrl: `${url}/readyz`, fetch: (target) => trusting(target, { ca }), timeoutMs: 120_000 },
  );
  const kubeconfig = {
    'current-context': 'test',
    clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority-data': btoa(ca) } }],
    users: [{ name: 'test', user: { token: 'admin-token' } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
  };
  writeFileSync(join(folder, 'kubeconfig'), JSON.stringify(kubeconfig));
  const controllersPort = await freePort();
  await start(
    'kube-controller-manager',
    {
      kubeconfig: 'kubeconfig',
      controllers: 'deployment,replicaset,statefulset',
      'leader-elect': false,
      'bind-address': HOST,
      'secure-port': controllersPort,
      'tls-cert-file': 'ca.pem',
      'tls-private-key-file': 'key.pem',
    },
    {
      readyUrl: `https://${HOST}:${controllersPort}/healthz`,
      fetch: (target) => trusting(target, { ca }),
      timeoutMs: 120_000,
    },
  );
  await send('POST', '', { metadata: { name: 'shop' } });
}, 180_000);

afterAll(async () => {
  for (const stop of stops) await stop();
  if (folder) rmSync(folder, { recursive: true, force: true });
});

test('pods are read over several pages, the troubled first, without their variables', async () => {
  const spec = {
    containers: [{ name: 'app', image: 'a:1', env: [{ name: 'MODE', value: VALUE }] }],
  };
  for (let number = 100; number < 360; number++)
    await send('POST', '/shop/pods', {
      metadata: { name: `web-${number}`, labels: { number: `${number}` } },
      spec,
    });
  const state = { waiting: { reason: 'CrashLoopBackOff' } };
  const containerStatuses = [{ name: 'app', image: 'a:1', ready: false, restartCount: 4, state }];
  await send('PATCH', '/shop/pods/web-359/status', { status: { containerStatuses } });

  const found = await call('kubernetes_get_pods', { limit: 1 });
  expect(found).toMatchObject({
    total: 260,
    pods: [{ name: 'web-359', problem: 'CrashLoopBackOff', restarts: 4 }],
  });
  expect(JSON.stringify(found)).not.toContain(VALUE);
  expect((await call('kubernetes_get_pods', { labels: { number: '200' } })).total).toBe(1);
});

test('events are warnings, unless all are asked for', async () => {
  const involvedObject = { kind: 'Pod', name: 'web', ...shop };
  for (const type of ['Normal', 'Warning'])
    await send('POST', '/shop/events', { metadata: { generateName: 'web' }, involvedObject, type });
  expect((await call('kubernetes_get_events')).events).toMatchObject([
    { type: 'Warning', name: 'web' },
  ]);
  expect((await call('kubernetes_get_events', { warnings_only: false })).total).toBe(2);
});

test("nothing of a secret's content crosses the wire", async () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': VALUE };
  await send('POST', '/shop/secrets', {
    metadata: { name: 'db', annotations },
    stringData: { phrase: VALUE },
  });
  let received = '';
  const overhear = async (...request) => {
    const response = await trusting(...request);
    received += await response.clone().text();
    return response;
  };
  expect((await call('secret_exists', { name: 'db' }, overhear)).exists).toBe(true);
  expect(received).toContain('"db"');
  for (const content of [VALUE, btoa(VALUE), 'phrase']) expect(received).not.toContain(content);
  expect((await call('secret_exists', { name: 'other' })).exists).toBe(false);
});

test.each([
  ['kubernetes_get_pods', {}],
  ['kubernetes_get_events', {}],
  ['kubernetes_get_logs', { pod: 'web' }],
  ['secret_exists', { name: 'db' }],
])('%s fails in a namespace that does not exist', async (name, input) => {
  expect((await failureOf(call(name, { ...input, namespace: 'shpo' }))).code).toBe('not_found');
});

const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
const DAY = 24 * 60;
const exit = (reason, exitCode, minutes) => ({
  terminated: { reason, exitCode, finishedAt: ago(minutes) },
});
const running = { image: 'a:1', ready: true, restartCount: 0, state: { running: {} } };
const ready = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
const crashing = (name, lastState) => ({
  ...running,
  name,
  ready: false,
  restartCount: 6,
  state: { waiting: { reason: 'CrashLoopBackOff' } },
  lastState,
});
const evicted = (minutes) => ({
  phase: 'Failed',
  reason: 'Evicted',
  message: 'The node was low on resource: ephemeral-storage.',
  startTime: ago(9 * DAY),
  conditions: [{ type: 'DisruptionTarget', status: 'True', lastTransitionTime: ago(minutes) }],
});

/** The controllers make a pod, and another after each eviction. Each gets a kubelet's status. */
async function deploy(namespace, name, statuses, { kind = 'deployments', app = name } = {}) {
  const labels = { 'app.kubernetes.io/name': app, workload: name };
  const spec = {
    initContainers: [{ name: 'migrate', image: 'a:1' }],
    containers: [
      { name: 'agent', image: 'a:1' },
      { name: 'app', image: 'a:1', resources: { limits: { memory: '256Mi' } } },
    ],
  };
  const body = {
    metadata: { name },
    spec: {
      replicas: 1,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec },
    },
  };
  await send('POST', `/${namespace}/${kind}`, body, 'apis/apps/v1');
  const names = [];
  for (const status of statuses) {
    const pod = await eventually(async () => {
      const { items } = await send('GET', `/${namespace}/pods?labelSelector=workload=${name}`);
      return items.map(({ metadata }) => metadata.name).find((one) => !names.includes(one));
    });
    names.push(pod);
    await send('PATCH', `/${namespace}/pods/${pod}/status`, { status });
  }
  return names.at(-1);
}

describe('/incident-deep-analysis', () => {
  async function warn(namespace, pod, reason, minutes) {
    await send('POST', `/${namespace}/events`, {
      metadata: { generateName: pod },
      involvedObject: { kind: 'Pod', name: pod, namespace },
      type: 'Warning',
      reason,
      message: `${reason} happened`,
      lastTimestamp: ago(minutes),
    });
  }

  async function analyse(namespace, service) {
    const kubernetes = { url, token: 'admin-token', ca_file: join(folder, 'ca.pem') };
    const project = shippedProject({ connectors: { kubernetes }, roles: { sre: ['USRE'] } });
    const inputs = ['-i', `service=${service}`, '-i', `namespace=${namespace}`];
    const args = ['run', 'incident-deep-analysis', '--as', 'USRE', '--json', ...inputs];
    const { json } = await skillrail(project, args);
    expect(json.status).toBe('completed');
    return json.outputs.report.replaceAll('\\', '');
  }

  test("finds an OOM kill behind a sidecar's old exit, old evictions and a sibling's crashes", async () => {
    await send('POST', '', { metadata: { name: 'oom' } });
    const containerStatuses = [
      { ...running, name: 'agent', restartCount: 1, lastState: exit('Error', 1, 3 * DAY) },
      { ...running, name: 'app', restartCount: 9, lastState: exit('OOMKilled', 137, 2) },
    ];
    const killed = await deploy('oom', 'checkout', [
      ...Array.from({ length: 6 }, () => evicted(3 * DAY)),
      { ...ready, containerStatuses },
    ]);
    const sibling = await deploy(
      'oom',
      'checkout-worker',
      [{ phase: 'Running', containerStatuses: [crashing('app', exit('Error', 1, 1))] }],
      { app: 'checkout' },
    );
    await warn('oom', sibling, 'BackOff', 1);
    await warn('oom', killed, 'Unhealthy', 1);
    await warn('oom', killed, 'FailedMount', 5 * 60);

    const report = await analyse('oom', 'checkout');
    expect(report).toMatch(/1\. \*\*\[hypothesis\]\*\* .*out of memory/);
    expect(report).toMatch(new RegExp(`E1: .*${killed}.* app .*OOMKilled.*256Mi`));
    expect(report).toContain('Unhealthy');
    for (const stranger of ['Evicted', 'worker', 'BackOff', 'FailedMount', 'container agent'])
      expect(report).not.toContain(stranger);
    expect(report).toMatch(/Not checked.*Logs/s);
  });

  test('names an init container that fails, and an eviction that is recent', async () => {
    await send('POST', '', { metadata: { name: 'init' } });
    const waiting = { ...running, ready: false, state: { waiting: { reason: 'PodInitializing' } } };
    await deploy('init', 'cart', [
      evicted(4),
      {
        phase: 'Pending',
        initContainerStatuses: [crashing('migrate', exit('Error', 2, 1))],
        containerStatuses: ['agent', 'app'].map((name) => ({ ...waiting, name })),
      },
    ]);
    const report = await analyse('init', 'cart');
    expect(report).toMatch(/CrashLoopBackOff.*init container migrate .*code 2/);
    expect(report).toMatch(/Evicted.*low on resource: ephemeral-storage/);
  });

  test("finds a Helm release's StatefulSet by its label, and says when a name has no pods", async () => {
    await send('POST', '', { metadata: { name: 'helm' } });
    const status = { containerStatuses: [crashing('app', exit('Error', 1, 1))] };
    await deploy('helm', 'shop-queue', [status], { kind: 'statefulsets', app: 'queue' });
    await warn('helm', 'shop-queue-0', 'BackOff', 1);
    expect(await analyse('helm', 'queue')).toMatch(/E1: .*shop-queue-0.*E2: .*BackOff happened/s);
    expect(await analyse('helm', 'shop')).toMatch(/no cause is named.*Not checked.*Pods: No pod/s);
  });
});

test('the example workflow restarts a deployment, and fails at the step that says why', async () => {
  await send('POST', '', { metadata: { name: 'restart' } });
  const old = await deploy('restart', 'checkout', [ready]);
  const kubeconfig = readFileSync(join(folder, 'kubeconfig'), 'utf8');
  const inputs = { deployment: 'checkout', namespace: 'restart', environment: 'test' };
  const run = (changes) =>
    runWorkflow(
      { ...inputs, ...changes },
      { folder: makeProject().folder, programs: join(prefix, 'bin'), kubeconfig },
    );
  expect(await run({ environment: 'staging' })).toMatch(/^Find the environment/);
  expect(await run({ deployment: 'cart' })).toBe('Find the deployment');

  const podNames = async () =>
    (await send('GET', '/restart/pods')).items.map(({ metadata }) => metadata.name);
  const restarting = run();
  const fresh = await eventually(async () => (await podNames()).find((name) => name !== old));
  await send('PATCH', `/restart/pods/${fresh}/status`, { status: ready });
  expect(await restarting).toBeUndefined();
  await eventually(async () => !(await podNames()).includes(old));
});

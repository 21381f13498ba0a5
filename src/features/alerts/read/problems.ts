import { commonLabels, type Labels } from './labels.js';
import { rankOf, severityLabelOf, severityOf } from './severity.js';

/** Labels that tell the problems within one group apart. */
const problemLabels = new Set(
  `alertname rulename grafana_folder
  service service_name app application app_kubernetes_io_name job
  deployment statefulset daemonset cronjob workload
  env environment stage deployment_environment
  cluster cluster_name region namespace project account account_id`.split(/\s+/),
);

/** The labels that identify a problem, without the host or pod that has it. */
export function problemOf(labels: Labels): Labels {
  const problem = Object.entries(labels).filter(([name]) => problemLabels.has(name));
  const owner = ownerOf(labels.pod ?? '');
  return { ...Object.fromEntries(problem), ...(owner && { pod: owner }) };
}

/** `web` for the pods `web-849ff7c6d5-x2x4z` and `web-0`. Undefined for a name with no suffix. */
function ownerOf(pod: string): string | undefined {
  const parts = pod.split('-').slice(0, -1);
  const isHash =
    parts.length > 1 &&
    /^(?:[\da-f]{4,10}|[^aeiouy]{8,10})$|^(?=.*\d)[^aeiouy]{5,10}$/.test(parts.at(-1) ?? '');
  return parts.slice(0, isHash ? -1 : undefined).join('-') || undefined;
}

/** The labels that members share, and the severity of the worst. */
export function sharedLabels(members: Labels[]): Labels {
  const [worst = {}] = members.toSorted((a, b) => rankOf(severityOf(a)) - rankOf(severityOf(b)));
  const name = severityLabelOf(worst);
  return { ...commonLabels(members), ...(name && { [name]: worst[name] ?? '' }) };
}

/** Names an Alertmanager by its address. Replicas, such as `am-0` and `am-1`, are one sender. */
export function senderAt(address: string): string {
  const host = URL.parse(address)?.hostname ?? '';
  return host.replace(/^([a-z][\w-]{0,62}?)(?:-?\d{1,3}|-[a-c])(?=\.|$)/, '$1');
}

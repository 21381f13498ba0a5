import type { LogSettings } from '../../../catalog/index.js';

/** Candidate field names for each role, in order of preference. */
export type Fields = Record<keyof typeof DEFAULT_FIELDS, string[]>;

/** The names used by ECS, Data Prepper, OpenTelemetry exporters, Fluent Bit and common loggers. */
const DEFAULT_FIELDS = {
  time: ['@timestamp', 'timestamp', 'time', 'ts', '@t', 'observedTimestamp', 'observedTime'],
  level: [
    'log.level',
    'level',
    'levelname',
    'level_name',
    'log_level',
    'loglevel',
    'logLevel',
    'lvl',
    'severity',
    'severity_text',
    'severityText',
    'severity.text',
    'severity_number',
    'severityNumber',
    'severity.number',
    'levelno',
    '@l',
    ...merged('level'),
    'attributes.level',
  ],
  message: [
    ...['message', 'msg'].flatMap(merged),
    'message',
    'msg',
    'body',
    'body.text',
    'body.message',
    'body.msg',
    'renderedMessage',
    '@m',
    '@mt',
    'event',
    'log',
  ],
  error: [
    'error.message',
    'err.message',
    ...attribute('exception.message'),
    'error',
    'err',
    'exception',
  ],
  stack: [
    'error.stack_trace',
    'error.stack',
    'err.stack',
    ...attribute('exception.stacktrace'),
    'stack_trace',
    'stacktrace',
    'stack',
    'exc_info',
  ],
  status: [
    ...attribute('http.response.status_code'),
    ...attribute('http.status_code'),
    'res.statusCode',
    'status_code',
    'statusCode',
    'status',
  ],
  service: [...resource('service.name'), 'serviceName', 'service_name', 'service'],
  /** Workload names, which may be a chart's or a container's instead of the service's. */
  workload: [
    ...resource('k8s.deployment.name'),
    'kubernetes.deployment.name',
    'app',
    'application',
    'kubernetes.labels.app',
    'kubernetes.labels.app_kubernetes_io/name',
    'kubernetes.labels.app.kubernetes.io/name',
    'app_kubernetes_io_name',
    ...resource('k8s.container.name'),
    'kubernetes.container.name',
    'kubernetes.container_name',
    'container.name',
    'container',
    'job',
  ],
  environment: [
    'service.environment',
    ...resource('deployment.environment.name'),
    ...resource('deployment.environment'),
    'environment',
    'env',
    'labels.environment',
    'labels.env',
    'fields.environment',
    'fields.env',
    'kubernetes.labels.environment',
    'kubernetes.labels.env',
  ],
  namespace: [
    ...resource('k8s.namespace.name'),
    'kubernetes.namespace',
    'kubernetes.namespace_name',
    'namespace',
  ],
  cluster: [...resource('k8s.cluster.name'), 'orchestrator.cluster.name', 'cluster'],
};

/** The default names, overridden by the settings. `spell` gives a store's spellings of a name. */
export function fieldsFor({ fields }: LogSettings, spell: (name: string) => string[]): Fields {
  const chosen = { ...DEFAULT_FIELDS, ...fields, ...(fields.service && { workload: [] }) };
  return mapFields(chosen, (names) => [...new Set(names.flatMap(spell))]);
}

export function mapFields(fields: Fields, change: (names: string[]) => string[]): Fields {
  const entries = Object.entries(fields).map(([role, names]) => [role, change(names)]);
  return Object.fromEntries(entries) as Fields;
}

/** The fields to group by: those that identify a line's origin and its level. */
export function dimensionsOf(fields: Fields): string[] {
  const { level, service, workload, environment, namespace, cluster } = fields;
  return [...new Set([level, service, workload, environment, namespace, cluster].flat())];
}

/** Where Fluent Bit and Filebeat put the fields of a JSON line. `message` may then be the raw line. */
function merged(name: string): string[] {
  return [`log_processed.${name}`, `json.${name}`];
}

function resource(name: string): string[] {
  return [
    name,
    `resource.${name}`,
    `resource.attributes.${name}`,
    ...fromDataPrepper('resource', name),
  ];
}

function attribute(name: string): string[] {
  return [name, `attributes.${name}`, ...fromDataPrepper('log', name)];
}

function fromDataPrepper(scope: string, name: string): string[] {
  const flat = `${scope}.attributes.${name.replaceAll('.', '@')}`;
  return [flat, `attributes.${flat}`];
}

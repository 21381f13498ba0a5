import type { Static } from 'typebox';
import type { ServiceSchema, ServicesSchema } from '../schemas/services.js';
import { PLACEHOLDER, type LogSettings, type ServicesConfig } from '../settings/services.js';
import { suggest } from '../suggest.js';
import type { YamlNode } from '../yaml/node.js';

type Written = Static<typeof ServiceSchema>;

const WORKLOAD = ['service', 'environment', 'namespace'];

export function readServices(
  section: YamlNode<Static<typeof ServicesSchema>> | undefined,
): ServicesConfig {
  const services = new Map<string, ServicesConfig[string]>();
  for (const [written, node] of section?.entries() ?? []) {
    const name = written.toLowerCase();
    if (services.has(name)) node.errorAtKey(`"${name}" is listed twice, since case is ignored.`);
    const metrics = node.get('metrics')?.entries() ?? [];
    services.set(name, {
      repository: readRepository(node.get('repository')),
      logs: readLogs(node.get('logs')),
      metrics: Object.fromEntries(metrics.map(([key, query]) => [key, readPattern(query)])),
    });
  }
  return Object.fromEntries(services);
}

function readRepository(node: YamlNode<unknown> | undefined): string | undefined {
  if (!node) return undefined;
  if (!/^[\w-]+\/[\w.-]+$/.test(node.text.replace(PLACEHOLDER, 'x')))
    node.error('"repository" is owner/name, such as acme/shop or acme/{{service}}.');
  return readPattern(node, ['service']);
}

/** Omits unset keys, so that they do not override the defaults. */
function readLogs(node: YamlNode<NonNullable<Written['logs']>> | undefined): LogSettings {
  const source = node?.get('source')?.value;
  const index = node?.get('index');
  const selector = node?.get('selector');
  const levels = node?.get('error_levels');
  if (selector && !/^\s*\{[^]+\}\s*$/.test(selector.text))
    selector.error('"selector" is only the part in braces, such as \'{app="{{service}}"}\'.');
  const fields = node?.get('fields')?.entries() ?? [];
  return {
    ...(source && { source }),
    ...(index && { index: readPattern(index) }),
    ...(selector && { selector: readPattern(selector) }),
    fields: Object.fromEntries(fields.map(([key, names]) => [key, readNames(names)])),
    ...(levels && { errorLevels: readNames(levels) }),
  };
}

function readNames(node: YamlNode<unknown>): string[] {
  const names = node.texts();
  if (names.length === 0 || names.some((name) => !/^[^\s,*]+$/.test(name)))
    node.error(`"${node.name}" is one name with no spaces or *, or several, as [a, b].`);
  return names;
}

function readPattern(node: YamlNode<unknown>, known = WORKLOAD): string {
  if (!node.text.trim()) node.error(`"${node.name}" is empty. Fill it in, or remove it.`);
  for (const { 1: name = '', index } of node.text.matchAll(PLACEHOLDER)) {
    if (!known.includes(name))
      node.error(`{{${name}}} means nothing here. ${suggest(name, known)}`, index);
  }
  return node.text;
}

import { SkillrailError } from '../../core/errors.js';

/** By name, in lower case. `default` holds what the others do not set. */
export type ServicesConfig = Record<string, ServiceSettings>;

/** Texts keep their `{{ }}`, because each tool escapes the values in its own way. */
export interface ServiceSettings {
  repository?: string;
  logs: LogSettings;
  metrics: Record<string, string>;
}

export interface LogSettings {
  source?: 'elasticsearch' | 'loki';
  index?: string;
  selector?: string;
  fields: Partial<Record<LogField, string[]>>;
  errorLevels?: string[];
}

export type LogField = 'time' | 'level' | 'message' | 'service' | 'environment';

/** One service in one place: what a setting's `{{ }}` may name. */
export interface Workload {
  service: string;
  environment?: string;
  namespace?: string;
}

export const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;

/** The service's own settings over the defaults, key by key. */
export function serviceSettings(services: ServicesConfig, service: string): ServiceSettings {
  const [shared, own] = ['default', service.toLowerCase()].map((name) =>
    Object.hasOwn(services, name) ? services[name] : undefined,
  );
  return {
    repository: own?.repository ?? shared?.repository,
    logs: {
      ...shared?.logs,
      ...own?.logs,
      fields: { ...shared?.logs.fields, ...own?.logs.fields },
    },
    metrics: { ...shared?.metrics, ...own?.metrics },
  };
}

/** The names in a setting's `{{ }}`, in order. */
export function placeholdersIn(setting: string): (keyof Workload)[] {
  return [...setting.matchAll(PLACEHOLDER)].map(([, name]) => name as keyof Workload);
}

/** A setting as the text around its values, as a tool gets a pattern argument. */
export function settingPattern(
  setting: string,
  workload: Workload,
): { parts: string[]; values: string[] } {
  const values = placeholdersIn(setting).map((name) => {
    const value = workload[name];
    if (value) return value;
    throw new SkillrailError('invalid_input', `No ${name} is given, and ${setting} needs one.`, {
      fix: `Give the alert or the step its ${name}, or take {{${name}}} out of "services" in the config.`,
    });
  });
  return { parts: setting.split(PLACEHOLDER).filter((_, at) => at % 2 === 0), values };
}

/** For a setting whose values need no escaping, or have been checked. */
export function fillSetting(setting: string, workload: Workload): string {
  const { parts, values } = settingPattern(setting, workload);
  return parts.map((part, at) => part + (values[at] ?? '')).join('');
}

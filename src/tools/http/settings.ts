import { resolve } from 'node:path';
import { Type, type TObject, type TString } from 'typebox';
import { schemaProblems, type ConnectorConfig } from '../../catalog/index.js';
import { invalidInput, SkillrailError } from '../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { didYouMean, listOf } from '../../core/wording.js';
import { TokenCache } from './tokens.js';

/** A setting that is a base URL. */
export function address(description: string): TString {
  return Type.String({ description, format: 'uri' });
}

/** A setting that is a credential. Its name must say so (`token`, `api_key`, `password`). */
export function secret(description: string): TString {
  return Type.String({ description, minLength: 1, writeOnly: true });
}

/** A setting that names a file. The tool gets its absolute path. */
export function file(description: string): TString {
  return Type.String({ description, format: 'path', minLength: 1 });
}

/** The resolved settings of one environment of a service. */
export interface EnvironmentSettings {
  /** The config path of these settings. */
  at: string;
  values: JsonObject;
  /** The config paths whose value is empty, or whose `${NAME}` is unset. */
  blank: string[];
  tokens: TokenCache;
}

interface ConnectorSchema {
  name: string;
  settings: TObject;
  signIns?: string[][];
}

/** One connector's config, validated and resolved for each environment. */
export class Settings {
  readonly #at: string;
  readonly #schema: TObject;
  readonly #signIns: string[][];
  readonly #folder: string;
  readonly #unsetVariables: string[];
  readonly #flat: EnvironmentSettings | undefined;
  readonly #environments = new Map<string, EnvironmentSettings>();

  constructor(connector: ConnectorSchema, config: ConnectorConfig | undefined, folder: string) {
    this.#at = `connectors.${connector.name}`;
    this.#schema = connector.settings;
    this.#signIns = connector.signIns ?? [];
    this.#folder = folder;
    this.#unsetVariables = config?.missing ?? [];
    const { environments, ...rest } = config?.settings ?? {};
    const shared = this.#read(this.#at, rest, ['environments']);
    if (environments === undefined) {
      this.#flat = shared;
      return;
    }
    if (!isObject(environments) || Object.keys(environments).length === 0) {
      throw invalid(`${this.#at}.environments must map names, such as production, to settings.`);
    }
    for (const [env, settings] of Object.entries(environments)) {
      const own = this.#read(`${this.#at}.environments.${env}`, settings ?? {});
      const values = { ...shared.values, ...own.values };
      const inherited = shared.blank.filter((place) => !Object.hasOwn(own.values, keyOf(place)));
      this.#environments.set(env, { ...own, values, blank: [...inherited, ...own.blank] });
    }
  }

  get environments(): string[] {
    return [...this.#environments.keys()];
  }

  /** The missing settings, or undefined if at least one environment is complete. */
  needs(required: string[]): string | undefined {
    const candidates = this.#flat ? [this.#flat] : [...this.#environments.values()];
    const missingByEnvironment = candidates.map((resolved) =>
      this.#missingSettings(resolved, required),
    );
    if (missingByEnvironment.some((places) => places.length === 0)) return undefined;
    const isAbsent = this.#flat?.blank.length === 0 && Object.keys(this.#flat.values).length === 0;
    return isAbsent ? this.#at : listOf([...new Set(missingByEnvironment.flat())]);
  }

  /** Throws if the environment is unknown or lacks a required setting. */
  forEnvironment(title: string, env: string | undefined, required: string[]): EnvironmentSettings {
    const resolved = this.#flat ?? this.#environment(title, env);
    const missingSettings = this.#missingSettings(resolved, required);
    if (missingSettings.length === 0) return resolved;
    const unset = resolved.blank.length > 0 ? listOf(this.#unsetVariables) : '';
    throw new SkillrailError('not_configured', `${title} is not configured.`, {
      fix: `Set ${listOf(missingSettings)} in the config.${unset && ` The environment lacks ${unset}.`}`,
    });
  }

  #environment(title: string, env: string | undefined): EnvironmentSettings {
    const names = this.environments;
    const chosen = env ?? (names.length === 1 ? names[0] : undefined);
    const choices = `Give env as ${listOf(names, 'or')}`;
    if (chosen === undefined) {
      throw invalidInput(`${title} has several environments.`, `${choices}.`);
    }
    const resolved = this.#environments.get(chosen);
    if (resolved) return resolved;
    throw new SkillrailError('not_configured', `${title} has no environment "${chosen}".`, {
      fix: didYouMean(chosen, names) ?? `${choices}, or add it to ${this.#at}.environments.`,
    });
  }

  #missingSettings({ at, values, blank }: EnvironmentSettings, required: string[]): string[] {
    const isWritten = (key: string): boolean =>
      Object.hasOwn(values, key) || blank.some((place) => keyOf(place) === key);
    const absent = [...(this.#schema.required ?? []), ...required].filter((key) => !isWritten(key));
    const [first, ...others] = this.#signIns.map((keys) => keys.join(' with '));
    if (first && !this.#signIns.some((keys) => keys.every(isWritten)))
      absent.push(`${first} (or ${others.join(', or ')})`);
    return [...blank, ...absent.map((key) => `${at}.${key}`)];
  }

  #read(at: string, settings: Json, otherKeys: string[] = []): EnvironmentSettings {
    if (!isObject(settings)) throw invalid(`${at} must be a map of settings.`);
    const { properties } = this.#schema;
    const resolved: EnvironmentSettings = { at, values: {}, blank: [], tokens: new TokenCache() };
    for (const [key, value] of Object.entries(settings)) {
      if (!Object.hasOwn(properties, key)) {
        const known = [...Object.keys(properties), ...otherKeys];
        const fix = didYouMean(key, known) ?? `Use ${listOf(known, 'or')}.`;
        throw invalid(`${at} has no setting "${key}".`, fix);
      }
      if (value === null) resolved.blank.push(`${at}.${key}`);
      else resolved.values[key] = value;
      const { format } = properties[key] as { format?: string };
      if (format === 'uri' && typeof value === 'string') assertBaseUrl(`${at}.${key}`, value);
      if (format === 'path' && value && typeof value === 'string')
        resolved.values[key] = resolve(this.#folder, value);
    }
    const problems = schemaProblems({ properties } as object as JsonObject, resolved.values);
    if (problems.length > 0) throw invalid(`In ${at}, ${problems.join(' ')}`);
    return resolved;
  }
}

function keyOf(place: string): string {
  return place.slice(place.lastIndexOf('.') + 1);
}

function assertBaseUrl(at: string, text: string): void {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw invalid(`${at} is not a URL.`, 'Start it with http:// or https://.');
  }
  if (url.username || url.password || url.search || url.hash) {
    const fix = 'Keep the host and the path. Credentials have settings of their own.';
    throw invalid(`${at} has a user, a password, a ? or a #.`, fix);
  }
}

function invalid(message: string, fix = 'Correct it in the config.'): SkillrailError {
  return new SkillrailError('invalid_input', message, { fix });
}

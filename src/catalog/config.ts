import type { JsonObject } from '../core/json.js';
import type { Limits } from '../core/limits.js';
import type { CustomToolsConfig } from './settings/custom-tools.js';
import type { AlertsConfig } from './settings/response-levels.js';
import type { ServicesConfig } from './settings/services.js';

/** `skillrail.yml`, checked, with the environment read and every path made absolute. */
export interface Config extends Configurable {
  file: string;
  timezone: string;
  state: string;
  /** The project's own folders. The default is left out when it does not exist. */
  skills: string[];
  packs: Pack[];
  /** Folders and files. The default is left out when it does not exist. */
  policies: string[];
  /** The one folder that file tools may touch. */
  files?: string;
  /** Most privileged first. Members are user ids, emails or `@user-groups`. */
  roles: { name: string; members: string[] }[];
  databases: Record<string, DatabaseConfig>;
  models: Record<string, ModelConfig>;
  connectors: Record<string, ConnectorConfig>;
  services: ServicesConfig;
  customTools: CustomToolsConfig;
  masking: MaskingConfig;
  alerts: AlertsConfig;
  http?: HttpConfig;
  /** Absent while skills are not offered over MCP. */
  mcpServer?: { runAs: string };
  /** The evidence that a step needs before its promotion is proposed. */
  autonomy: { minDecisions: number; minApprovalRate: number };
  limits: Limits;
  /** Whether requests may be decided from the command line. */
  cliDecisions: boolean;
  /** Whether skills may run in, and post to, channels shared with other organisations. */
  allowExternalChannels: boolean;
  /** The name in each of its `${NAME}`s. */
  variables: string[];
  /** Values that must never be shown: keys, tokens and passwords. */
  secrets: string[];
}

/** Skills maintained elsewhere. Only they, and the files that they name, are read from a pack. */
export interface Pack {
  /** As the config lists it. */
  name: string;
  /** The folder that holds its skills. */
  folder: string;
  /** The skills to take from it. Absent for all. */
  only?: string[];
  /** Whether its skills may have `run_script` steps. */
  scripts: boolean;
}

/** A database, model or connector whose `${NAME}`s are not all set stays listed, and refuses to be used. */
export interface Configurable {
  /** The environment variables that it lacks. */
  missing: string[];
}

export interface DatabaseConfig extends Configurable {
  /** The time zone of its connections: its own, or else the config's. */
  timezone: string;
  /** `sqlite:` and an absolute path, `postgres://…` or `mysql://…`. */
  url: string;
  default: boolean;
  writable: boolean;
  /** It holds made-up data, and results from it are labelled so. */
  sample: boolean;
}

export interface ModelConfig extends Configurable {
  provider: 'anthropic' | 'openai';
  model: string;
  apiKey?: string;
  baseUrl?: string;
  /** US dollars a million tokens. */
  price?: { input: number; output: number; cache_read?: number; cache_write?: number };
}

/** An endpoint is off while its part is absent. */
export interface HttpConfig {
  webhookToken?: string;
  /** Null while its variable is unset, which turns `/metrics` off. */
  metricsToken?: string | null;
  jwt?: JwtConfig;
}

export interface JwtConfig {
  /** The only algorithm accepted, whatever a token's header says. */
  algorithm: 'HS256' | 'RS256' | 'ES256' | 'ES384' | 'ES512' | 'EdDSA';
  /** The secret for HS256, and otherwise a public key in PEM. */
  key: string;
  audience: string;
  issuer?: string;
}

export interface MaskingConfig {
  internalDomains: string[];
  patterns?: MaskingPattern[];
  /** RE2 patterns. */
  block: string[];
}

export interface MaskingPattern {
  /** The name of its placeholders, in upper case. */
  name: string;
  /** RE2. */
  pattern: string;
}

export interface ConnectorConfig extends Configurable {
  settings: JsonObject;
}

import type { Limits } from '../core/limits.js';

/** `skillrail.yml`, checked, with the environment read and every path made absolute. */
export interface Config {
  file: string;
  timezone: string;
  state: string;
  skills: string[];
  policies: string[];
  /** Most privileged first. Members are user ids, emails or `@user-groups`. */
  roles: { name: string; members: string[] }[];
  databases: Record<string, DatabaseConfig>;
  models: Record<string, ModelConfig>;
  limits: Limits;
  /** Values that must never be shown: keys, tokens and passwords. */
  secrets: string[];
}

/** A database or model whose `${NAME}`s are not all set stays listed, and refuses to be used. */
export interface Configurable {
  /** The environment variables that it lacks. */
  missing: string[];
}

export interface DatabaseConfig extends Configurable {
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
  price?: { input: number; output: number };
}

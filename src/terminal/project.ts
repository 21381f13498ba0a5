import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import {
  loadConfig,
  readEnvironment,
  readVariable,
  type Config,
  type Diagnostic,
  type Environment,
} from '../catalog/index.js';
import type { SlackSettings } from '../slack/client.js';

export interface Project {
  config: Config;
  env: Environment;
  warnings: Diagnostic[];
  /** Absent when there is no bot token. */
  slack?: SlackSettings;
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals<{ json?: boolean }>().json ?? false;
}

export function configOption(command: Command): string {
  return command.optsWithGlobals<{ config: string }>().config;
}

export function loadProject(command: Command): Project {
  const file = resolve(configOption(command));
  const env = readEnvironment(dirname(file), process.env);
  const { config, diagnostics: warnings } = loadConfig(file, env);
  return { config, env, warnings, slack: slackSettings(env) };
}

export function slackSettings(env: Environment): SlackSettings | undefined {
  const botToken = readVariable(env, 'SLACK_BOT_TOKEN');
  if (!botToken) return undefined;
  return {
    botToken,
    appToken: readVariable(env, 'SLACK_APP_TOKEN'),
    signingSecret: readVariable(env, 'SLACK_SIGNING_SECRET'),
    apiUrl: readVariable(env, 'SLACK_API_URL'),
  };
}

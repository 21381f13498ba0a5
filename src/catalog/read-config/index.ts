import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Static } from 'typebox';
import { explain, SkillrailError, expectedError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { defaultLimits, type Limits } from '../../core/limits.js';
import { assertTlsSettings } from '../../core/tls-settings.js';
import type { Config, ConnectorConfig, DatabaseConfig, ModelConfig } from '../config.js';
import { readCustomTools } from '../custom-tools/index.js';
import { DiagnosticsError, Findings, type Diagnostic } from '../diagnostic.js';
import type { Environment } from '../env/environment.js';
import { redactLine, Variables } from '../env/variables.js';
import { ConfigSchema, type DatabaseSchema, type ModelSchema } from '../schemas/config.js';
import { timeLimits } from '../schemas/limits.js';
import { SourceFile } from '../source-file.js';
import { conform } from '../yaml/conform.js';
import { readDuration } from '../yaml/duration.js';
import type { YamlNode } from '../yaml/node.js';
import { parseYaml } from '../yaml/parse.js';
import { readTimezone } from '../yaml/timezone.js';
import { readAlertsConfig } from './alerts.js';
import { readHttpConfig } from './http.js';
import { readMasking } from './masking.js';
import { readServices } from './services.js';
import { readSkillSources } from './skill-sources.js';

const PASSWORD_ESCAPES = 'In a password, write / as %2F, # as %23 and ? as %3F.';

/** The diagnostics that it returns are warnings. Errors throw `DiagnosticsError`. */
export function loadConfig(
  file: string,
  env: Environment,
): { config: Config; diagnostics: Diagnostic[] } {
  const path = resolve(file);
  if (!existsSync(path)) {
    throw new SkillrailError('invalid_input', `There is no config file at ${path}.`, {
      fix: 'Create it with "skillrail init", or name another with --config.',
    });
  }
  const findings = new Findings();
  const source = SourceFile.read(path, defaultLimits.skill_bytes, findings);
  const root = source && parseYaml(source, defaultLimits);
  const config = root && new ConfigReader(path, root, new Variables(env)).read();
  const diagnostics = findings
    .list()
    .map((found) => ({ ...found, excerpt: found.excerpt && redactLine(found.excerpt) }));
  if (!config || findings.hasErrors) throw new DiagnosticsError(diagnostics);
  return { config, diagnostics };
}

class ConfigReader {
  private readonly root: YamlNode<Static<typeof ConfigSchema>>;
  private readonly folder: string;

  constructor(
    private readonly file: string,
    root: YamlNode,
    private readonly variables: Variables,
  ) {
    variables.fill(root);
    this.root = conform(root, ConfigSchema, 'The config');
    this.folder = dirname(file);
  }

  read(): Config {
    const { root, variables } = this;
    const files = variables.ifSet(root.get('files'));
    const http = root.get('http');
    const runAs = variables.ifSet(root.get('mcp_server')?.get('run_as'));
    const timezone = readTimezone(variables.ifSet(root.get('timezone'))) ?? 'UTC';
    const models = root.get('models')?.entries() ?? [];
    return {
      file: this.file,
      timezone,
      state: this.state(),
      ...readSkillSources(root.get('skills'), this.file, variables),
      policies: this.policies(),
      ...(files && { files: resolve(this.folder, files.text) }),
      roles: this.roles(),
      databases: this.databases(timezone),
      models: Object.fromEntries(models.map(([name, node]) => [name, this.model(node)])),
      connectors: this.connectors(),
      services: readServices(root.get('services')),
      customTools: readCustomTools(root, variables, this.folder),
      masking: readMasking(root.get('masking')),
      alerts: readAlertsConfig(root.get('alerts')),
      ...(http && { http: readHttpConfig(http, variables) }),
      ...(runAs && { mcpServer: { runAs: runAs.text } }),
      autonomy: {
        minDecisions: root.get('autonomy')?.get('min_decisions')?.value ?? 100,
        minApprovalRate: root.get('autonomy')?.get('min_approval_rate')?.value ?? 0.99,
      },
      limits: this.limits(),
      cliDecisions: root.get('cli_decisions')?.value ?? true,
      allowExternalChannels: root.get('allow_external_channels')?.value ?? false,
      variables: [...variables.names],
      missing: variables.missingIn(root),
      secrets: [...variables.secrets],
    };
  }

  private state(): string {
    const node = this.root.get('state');
    if (!node || !/^(?!sqlite:)\w+:\/\//.test(node.text))
      return this.sqlitePath(node?.text ?? './data/skillrail.db');
    if (!/^postgres(ql)?:/.test(node.text)) {
      node.error('"state" is a file path, such as ./data/skillrail.db, or a postgres:// URL.');
    } else checkServerUrl(node, 'state');
    return node.text;
  }

  private sqlitePath(text: string): string {
    return resolve(this.folder, text.replace(/^sqlite:(\/\/)?/, ''));
  }

  private policies(): string[] {
    const named = this.root.get('policies');
    if (!named) return [resolve(this.folder, 'policies')].filter((path) => existsSync(path));
    const paths = named.items().map((node) => {
      const path = resolve(this.folder, node.text);
      if (this.variables.ifSet(node) && !existsSync(path))
        node.error(`${path} does not exist. Create it, or correct the path.`);
      return path;
    });
    return [...new Set(paths)];
  }

  private roles(): Config['roles'] {
    return (this.root.get('roles')?.entries() ?? []).map(([name, members]) => {
      if (name === 'everyone') {
        members.errorAtKey('"everyone" already means every full member. Choose another name.');
      }
      for (const member of members.items()) {
        if (/[\s,]/.test(member.text)) {
          member.error('A member is one user id, email or @user-group. List several as [a, b].');
        }
      }
      return { name, members: members.texts() };
    });
  }

  private databases(timezone: string): Record<string, DatabaseConfig> {
    const entries = this.root.get('databases')?.entries() ?? [];
    const defaults = entries.filter(([, node]) => node.get('default')?.value);
    for (const [, node] of defaults.slice(1)) {
      node.get('default')?.error(`"${defaults[0]?.[0]}" is already the default. Keep only one.`);
    }
    const isOnlyChoice = entries.filter(([, node]) => !node.get('writable')?.value).length === 1;
    return Object.fromEntries(
      entries.map(([name, node]) => [name, this.database(node, isOnlyChoice, timezone)]),
    );
  }

  private database(
    node: YamlNode<Static<typeof DatabaseSchema>>,
    isOnlyChoice: boolean,
    timezone: string,
  ): DatabaseConfig {
    const writable = node.get('writable')?.value ?? false;
    const marked = node.get('default');
    if (writable && marked?.value) {
      marked.error('A writable database is never the default. Have each step name it instead.');
    }
    const url = this.variables.ifSet(node.get('url'));
    return {
      url: url ? this.databaseUrl(url) : '',
      default: !writable && (marked?.value ?? isOnlyChoice),
      writable,
      sample: node.get('sample')?.value ?? false,
      timezone: readTimezone(this.variables.ifSet(node.get('timezone'))) ?? timezone,
      missing: this.variables.missingIn(node),
    };
  }

  private databaseUrl(node: YamlNode<unknown>): string {
    if (node.text.startsWith('sqlite:')) return `sqlite:${this.sqlitePath(node.text)}`;
    const url = node.text.replace(/^postgresql:/, 'postgres:').replace(/^mariadb:/, 'mysql:');
    if (!/^(postgres|mysql):\/\//.test(url)) {
      node.error('"url" must start with sqlite:, postgres:// or mysql://.');
    } else checkServerUrl(node, 'url');
    return url;
  }

  private model(node: YamlNode<Static<typeof ModelSchema>>): ModelConfig {
    const apiKey = this.variables.ifSet(node.get('api_key'))?.text;
    const baseUrl = this.variables.ifSet(node.get('base_url'));
    if (baseUrl && !/^https?:\/\//.test(baseUrl.text)) {
      baseUrl.error('"base_url" must start with http:// or https://.');
    }
    const { input, output, ...cache } = node.get('price')?.value ?? {};
    return {
      provider: node.get('provider')?.value ?? 'anthropic',
      model: node.get('model')?.text ?? '',
      ...(apiKey && { apiKey }),
      ...(baseUrl && { baseUrl: baseUrl.text }),
      ...(input !== undefined && output !== undefined && { price: { input, output, ...cache } }),
      missing: this.variables.missingIn(node),
    };
  }

  private connectors(): Record<string, ConnectorConfig> {
    return Object.fromEntries(
      (this.root.get('connectors')?.entries() ?? []).map(([name, node]) => [
        name,
        { settings: this.settings(node), missing: this.variables.missingIn(node) },
      ]),
    );
  }

  /** A setting whose variable is unset is null, so that no shared setting or default replaces it. */
  private settings(map: YamlNode<unknown>): JsonObject {
    return Object.fromEntries(
      (map as YamlNode<JsonObject>)
        .entries()
        .map(([key, node]) => [
          key,
          node.isMap ? this.settings(node) : (this.variables.ifSet(node)?.value ?? null),
        ]),
    );
  }

  private limits(): Limits {
    const given = (this.root.get('limits')?.entries() ?? []).map(([key, node]) => [
      key,
      timeLimits.includes(key) ? (readDuration(node) ?? 0) / 1000 : node.value,
    ]);
    return { ...defaultLimits, ...(Object.fromEntries(given) as Partial<Limits>) };
  }
}

function checkServerUrl(node: YamlNode<unknown>, key: string): void {
  if (!URL.canParse(node.text)) return node.error(`"${key}" is not a URL. ${PASSWORD_ESCAPES}`);
  try {
    assertTlsSettings(node.text);
  } catch (error) {
    node.error(explain(expectedError(error)));
  }
}

import { unescape } from 'node:querystring';
import { explain, SkillrailError } from '../../core/errors.js';
import { isSecretVariable, withItsLines } from '../../core/secrets/environment.js';
import type { YamlNode } from '../yaml/node.js';
import { readVariable, type Environment } from './environment.js';

const VARIABLE = /\$(\$?)\{([^{}]*)\}/g;
const SECRET_WORD = String.raw`(?:key|token|secret|passw)\w*|(?<![a-z\d])(?:pass|pwd)(?![\w-])`;
const SECRET_NAME = new RegExp(SECRET_WORD, 'i');
/** The next key, or the line's end. A secret may hold a comma or a quote of its own. */
const VALUE_END = String.raw`["']?(?:[ }]{0,9}, +["']?[\w-]+["']?: |[ }]{0,9}$)`;
const SECRET_SETTING = new RegExp(
  String.raw`((?:${SECRET_WORD})(?:["']: *|: +|=)["']?)(\$\{\w+\}|.+?(?=${VALUE_END}))`,
  'gi',
);
const SLACK_SECRET = /^(SLACK_\w*TOKEN|SLACK_SIGNING_SECRET)(?:_FILE)?$/;
const OPTIONAL_SECTIONS: Record<string, string> = {
  databases: 'database',
  models: 'model',
  connectors: 'connector',
  tools: 'tool',
  mcp: 'MCP server',
  tool_modules: 'tool module',
  http: 'HTTP setting',
};

/** Whether a variable or a setting of this name is taken to hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** Fills a config's `${NAME}`s after it is parsed, and notes what is secret and what is unset. */
export class Variables {
  readonly secrets = new Set<string>();
  readonly names = new Set<string>();
  private readonly unset = new Map<YamlNode<unknown>, string[]>();

  constructor(private readonly env: Environment) {
    for (const key of Object.keys(env)) {
      const name = SLACK_SECRET.exec(key)?.[1];
      if (name) this.keepSecret(readVariable(env, name));
    }
  }

  fill(root: YamlNode): void {
    for (const { path, node } of root.leaves()) {
      if (typeof node.value !== 'string') continue;
      const written = node.text;
      node.replace(
        written.replace(VARIABLE, (whole, escape: string, name: string, offset: number) => {
          if (escape) return whole.slice(1);
          const value = this.read(name, node, path, offset);
          const isUrlPassword =
            /:\/\/[^/@:]*:$/.test(written.slice(0, offset)) &&
            written.startsWith('@', offset + whole.length);
          if (value === undefined) return whole;
          return isUrlPassword ? encodeURIComponent(value) : value;
        }),
      );
      if (this.unset.has(node)) continue;
      const isOnlyData =
        ['roles', 'services'].includes(path[0] ?? '') ||
        (path[0] === 'tools' && path[2] === 'example');
      if (!isOnlyData && isSecretName(node.name)) this.keepSecret(node.text);
      this.keepUrlPassword(node.text);
    }
  }

  /** The variables that a part of the config needs and that are not set. */
  missingIn(part: YamlNode<unknown>): string[] {
    return [...new Set(part.leaves().flatMap(({ node }) => this.unset.get(node) ?? []))];
  }

  /** The node, unless it needs a variable that is not set. */
  ifSet<T>(node: YamlNode<T> | undefined): YamlNode<T> | undefined {
    return node && this.missingIn(node).length === 0 ? node : undefined;
  }

  private read(name: string, node: YamlNode, path: string[], offset: number): string | undefined {
    try {
      if (!/^\w+$/.test(name)) {
        const fix = 'Write ${NAME}, with no spaces or default, or $${ for a literal ${.';
        throw new SkillrailError('invalid_input', 'This is not a variable name.', { fix });
      }
      this.names.add(name);
      const value = readVariable(this.env, name);
      if (isSecretName(name)) this.keepSecret(value);
      const isForServer = path[0] === 'mcp' && path[2] === 'env';
      if (
        value &&
        isForServer &&
        isSecretVariable(node.name, value) &&
        isSecretVariable(name, value)
      )
        withItsLines(value).forEach(this.keepSecret);
      if (value !== undefined) return value;

      const effect = effectOfUnset(path);
      const fix = 'Set it in the environment or in .env.';
      if (!effect) throw new SkillrailError('invalid_input', `${name} is not set.`, { fix });
      node.warn(`${name} is not set, so ${effect}. ${fix}`, offset);
    } catch (error) {
      if (!(error instanceof SkillrailError)) throw error;
      node.error(explain(error), offset);
    }
    this.unset.set(node, [...(this.unset.get(node) ?? []), name]);
    return undefined;
  }

  private keepUrlPassword(text: string): void {
    const url = URL.parse(text);
    if (!url) return;
    // Drivers and their errors show a password as written, encoded or decoded.
    const written = /:\/\/[^/@:]*:(.*)@/.exec(text)?.[1];
    if (url.password) [written, url.password, unescape(url.password)].forEach(this.keepSecret);
    this.keepSecret(url.searchParams.get('password') ?? undefined);
  }

  private readonly keepSecret = (value: string | undefined): void => {
    if (value) this.secrets.add(value);
  };
}

/** What is lost when the setting at this path lacks a variable. Undefined if the config needs it. */
function effectOfUnset(path: string[]): string | undefined {
  const [section = '', entry, ...inside] = path;
  const kind = OPTIONAL_SECTIONS[section];
  if (!kind) return undefined;
  if (section === 'tool_modules') return `this ${kind} cannot be used`;
  const subject = `the ${kind} "${entry}"`;
  if (section !== 'connectors') return `${subject} cannot be used`;

  const environment = inside[0] === 'environments' ? inside[1] : undefined;
  const [setting, route] = environment ? inside.slice(2) : inside;
  if (entry === 'pagerduty' && setting === 'routes' && route)
    return `pages for the route "${route}" go to the default routing key`;
  return `${subject} cannot be used${environment ? ` in "${environment}"` : ''}`;
}

/** A config line with anything that could be a secret starred out, column for column. */
export function redactLine(line: string): string {
  const star = (_: string, lead: string, secret: string): string =>
    lead + (secret.startsWith('${') ? secret : '*'.repeat(secret.length));
  return line.replace(/(:\/\/[^/@:\s]*:)(\S+)(?=@)/g, star).replace(SECRET_SETTING, star);
}

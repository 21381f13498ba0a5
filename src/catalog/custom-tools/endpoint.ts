import type { Static, TObject } from 'typebox';
import type { Variables } from '../env/variables.js';
import type { endpointFields } from '../schemas/custom-tools.js';
import type { Endpoint } from '../settings/custom-tools.js';
import type { YamlNode } from '../yaml/node.js';

export type EndpointNode = YamlNode<Partial<Static<TObject<typeof endpointFields>>>>;

const HEADER_NAME = /^[\w-]+$/;
const SET_BY_THE_CLIENT = /^(host|content-length|transfer-encoding|connection)$/i;

export function readEndpoint(node: EndpointNode, variables: Variables): Endpoint {
  const url = variables.ifSet(node.get('url'));
  if (url) checkUrl(url);
  const headers = node.get('headers')?.entries() ?? [];
  for (const [name, value] of headers) {
    const problem = /^(authorization|cookie)$/i.test(name)
      ? 'Put a credential under "auth", which keeps it secret.'
      : headerProblem(name);
    if (problem) value.errorAtKey(problem);
  }
  return {
    url: url?.text ?? '',
    headers: Object.fromEntries(headers.map(([name, { text }]) => [name, text])),
    credentials: readCredentials(node, variables),
  };
}

export function readHeaderName(node: YamlNode<unknown>): string {
  const problem = headerProblem(node.text);
  if (problem) node.error(problem);
  return node.text;
}

function headerProblem(name: string): string | undefined {
  if (!HEADER_NAME.test(name)) return "A header's name has only letters, digits, - and _.";
  return SET_BY_THE_CLIENT.test(name) ? `${name} cannot be set. Remove it.` : undefined;
}

function checkUrl(node: YamlNode<unknown>): void {
  const url = URL.parse(node.text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    node.error('"url" is not a URL. Start it with http:// or https://.');
  } else if (/[{}]/.test(node.text)) {
    node.error('"url" is fixed, so it cannot hold a {placeholder}. Only "path" can.');
  } else if (url.username || url.password || url.search || url.hash) {
    node.error('"url" has a user, a password, a ? or a #. Credentials go under "auth".');
  }
}

function readCredentials(node: EndpointNode, variables: Variables): Record<string, string> {
  const auth = node.get('auth');
  if (!auth) return {};
  const secret = (key: 'token' | 'password' | 'api_key'): string => {
    const text = variables.ifSet(auth.get(key))?.text ?? '';
    if (text) variables.secrets.add(text);
    return text;
  };
  const form = auth.entries().map(([key]) => key);
  const header = auth.get('header');
  const isOnly = (...keys: string[]): boolean => form.toSorted().join() === keys.join();

  if (isOnly('token')) return { authorization: `Bearer ${secret('token')}` };
  if (header && isOnly('api_key', 'header')) return { [readHeaderName(header)]: secret('api_key') };
  if (isOnly('password', 'username')) {
    const login = Buffer.from(`${auth.get('username')?.text}:${secret('password')}`);
    variables.secrets.add(login.toString('base64'));
    return { authorization: `Basic ${login.toString('base64')}` };
  }
  auth.errorAtKey(
    '"auth" takes "token", or "username" with "password", or "header" with "api_key".',
  );
  return {};
}

import { SkillrailError } from './errors.js';

/** Hosts that always bypass the proxy, which would resolve them to itself. */
export const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];

type Variables = Record<string, string | undefined>;

/** The options of undici's `EnvHttpProxyAgent`. */
export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** Undefined when the environment names no proxy. */
export function proxiesIn(env: Variables): Proxies | undefined {
  const httpProxy = proxyIn(env, 'HTTP_PROXY');
  const httpsProxy = proxyIn(env, 'HTTPS_PROXY');
  const direct = env.no_proxy ?? env.NO_PROXY ?? '';
  if (!(httpProxy || httpsProxy) || direct === '*') return undefined;
  return { httpProxy, httpsProxy, noProxy: [direct, ...LOOPBACK_HOSTS].join() };
}

/** Empty when unset, because given `undefined`, undici would read the process's own environment. */
function proxyIn(env: Variables, name: string): string {
  const url = env[name.toLowerCase()] ?? env[name] ?? '';
  if (!url || (/^(https?|socks5?):\/\//.test(url) && URL.canParse(url))) return url;
  throw new SkillrailError('invalid_input', `${name} is not a URL.`, {
    fix: 'Write it as http://proxy.example.com:3128.',
  });
}

import type { Environment } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { Fetch } from '../../core/ports.js';

/** A proxy would take these to mean itself. */
const THIS_MACHINE = ['localhost', '127.0.0.1', '[::1]'];

export interface TrustingInit extends RequestInit {
  /** The only authority to trust for this request, in PEM. */
  ca?: string;
}

/** `fetch`, by way of the proxy that the environment names, if it names one. It honours `ca`. */
export function proxiedFetch(env: Environment): Fetch {
  const httpProxy = proxyIn(env, 'HTTP_PROXY');
  const httpsProxy = proxyIn(env, 'HTTPS_PROXY');
  const noProxy = env.no_proxy ?? env.NO_PROXY ?? '';
  const agents = new Map<string, unknown>();

  return async (target, { ca, ...init }: TrustingInit = {}) => {
    const { hostname } = new URL(target instanceof Request ? target.url : target);
    const isDirect = !(httpProxy || httpsProxy) || THIS_MACHINE.includes(hostname);
    if (isDirect && !ca) return fetch(target, init);

    const { Agent, EnvHttpProxyAgent } = await import('undici');
    const key = `${isDirect} ${ca}`;
    if (!agents.has(key)) {
      const trust = ca ? { connect: { ca }, requestTls: { ca } } : {};
      const proxies = { httpProxy, httpsProxy, noProxy };
      agents.set(
        key,
        isDirect ? new Agent(trust) : new EnvHttpProxyAgent({ ...proxies, ...trust }),
      );
    }
    return fetch(target, { ...init, dispatcher: agents.get(key) as RequestInit['dispatcher'] });
  };
}

/** Empty when unset: given `undefined`, undici would look in the process's own environment. */
function proxyIn(env: Environment, name: string): string {
  const url = env[name.toLowerCase()] ?? env[name] ?? '';
  if (!url || (/^(https?|socks5?):\/\//.test(url) && URL.canParse(url))) return url;
  throw new SkillrailError('invalid_input', `${name} is not a URL.`, {
    fix: 'Write it as http://proxy.example.com:3128.',
  });
}

import type { Environment } from '../../catalog/index.js';
import type { Fetch } from '../../core/ports.js';
import { proxiesIn, LOOPBACK_HOSTS } from '../../core/proxy.js';

export interface RequestInitWithCa extends RequestInit {
  /** The only certificate authority to trust for this request, in PEM. */
  ca?: string;
}

/** A `fetch` that uses the environment's proxy, if any, and honours `ca`. */
export function proxiedFetch(env: Environment): Fetch {
  const proxies = proxiesIn(env);
  const agents = new Map<string, unknown>();

  return async (target, { ca, ...init }: RequestInitWithCa = {}) => {
    const { hostname } = new URL(target instanceof Request ? target.url : target);
    const isDirect = !proxies || LOOPBACK_HOSTS.includes(hostname);
    // Node's five-minute timeouts are disabled only if a signal bounds the request instead.
    const timeouts = init.signal ? { headersTimeout: 0, bodyTimeout: 0 } : {};
    if (isDirect && !ca && !init.signal) return fetch(target, init);

    const { Agent, EnvHttpProxyAgent } = await import('undici');
    const key = `${isDirect} ${!init.signal} ${ca}`;
    if (!agents.has(key)) {
      const options = { ...timeouts, ...(ca && { connect: { ca }, requestTls: { ca } }) };
      agents.set(
        key,
        isDirect ? new Agent(options) : new EnvHttpProxyAgent({ ...proxies, ...options }),
      );
    }
    return fetch(target, { ...init, dispatcher: agents.get(key) as RequestInit['dispatcher'] });
  };
}

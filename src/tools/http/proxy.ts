import type { Environment } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { Fetch } from '../../core/ports.js';

/** A proxy would take these to mean itself. */
const THIS_MACHINE = ['localhost', '127.0.0.1', '[::1]'];

/** `fetch`, by way of the proxy that the environment names, if it names one. */
export function proxiedFetch(env: Environment): Fetch {
  const httpProxy = proxyIn(env, 'HTTP_PROXY');
  const httpsProxy = proxyIn(env, 'HTTPS_PROXY');
  if (!httpProxy && !httpsProxy) return fetch;

  const noProxy = env.no_proxy ?? env.NO_PROXY ?? '';
  let agent: Promise<unknown> | undefined;
  return async (target, init) => {
    const { hostname } = new URL(target instanceof Request ? target.url : target);
    if (THIS_MACHINE.includes(hostname)) return fetch(target, init);
    agent ??= import('undici').then(
      ({ EnvHttpProxyAgent }) => new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy }),
    );
    return fetch(target, { ...init, dispatcher: (await agent) as RequestInit['dispatcher'] });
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

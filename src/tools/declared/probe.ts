import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import type { Config, Environment, HttpToolConfig } from '../../catalog/index.js';
import type { JsonObject } from '../../core/json.js';
import { notContacted, ok, skipped, type Diagnosis, type Probe } from '../../core/probe.js';
import { proxiesIn } from '../../core/proxy.js';
import { Secrets } from '../../core/secrets/index.js';
import { RequestErrors, HttpError } from '../http/errors.js';
import type { ConnectorPorts } from '../http/index.js';
import { isBadRequest, diagnoseRefusal } from '../http/probe.js';
import { bodyOf, clientFor } from './index.js';
import { requestFor } from './request.js';

/** Calls only GET reads. Other tools get no request, because even HEAD may trigger a webhook. */
export function declaredProbe(
  tool: HttpToolConfig,
  { secrets, limits }: Config,
  ports: ConnectorPorts & { env: Environment },
): Probe {
  const subject = `tools.${tool.name}`;

  async function call(input: JsonObject, signal: AbortSignal): Promise<Diagnosis> {
    const http = clientFor(tool, { signal, limits }, secrets, ports);
    try {
      const reply = await http.read(requestFor(tool, input, 'doctor'));
      bodyOf(reply, tool);
      return ok(`It answered ${reply.status}.`);
    } catch (error) {
      if (!(tool.example && error instanceof HttpError && isBadRequest(error)))
        return diagnoseRefusal(error, subject);
      const fix = `Check its url and path, or give ${subject}.example an input that exists.`;
      return skipped(`Its example was refused, and may be made up. ${error.message}`, fix);
    }
  }

  return {
    subject,
    async run(signal) {
      const { name, endpoint, missing, effect, method, example, input } = tool;
      if (!endpoint) return notContacted(missing);
      const onlyGets = effect === 'read' && method === 'GET';
      const needsInput = Array.isArray(input.required) && input.required.length > 0;
      if (onlyGets && (example || !needsInput)) return call(example?.input ?? {}, signal);

      const why = onlyGets
        ? 'It has no example to be called with'
        : 'A call could change something';
      if (proxiesIn(ports.env)) return skipped(`${why}, so it was not contacted.`);
      const service = { title: name, baseUrl: endpoint.url };
      await checkConnection(new URL(endpoint.url), signal).catch((error: unknown) => {
        throw new RequestErrors(service, subject, new Secrets(secrets), false).disconnected(error);
      });
      return skipped(`${why}, so its credentials were not tried. Its host takes connections.`);
    },
  };
}

/** Opens and closes a connection, verifying the certificate for HTTPS. */
async function checkConnection(
  { protocol, hostname, port }: URL,
  signal: AbortSignal,
): Promise<void> {
  const isSecure = protocol === 'https:';
  const host = hostname.replace(/^\[|\]$/g, '');
  const address = { host, port: Number(port || (isSecure ? 443 : 80)) };
  const socket = isSecure
    ? (await import('node:tls')).connect({ ...address, servername: isIP(host) ? undefined : host })
    : connect(address);
  await once(socket, isSecure ? 'secureConnect' : 'connect', { signal }).finally(() =>
    socket.destroy(),
  );
}

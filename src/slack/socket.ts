import { SocketModeReceiver } from '@slack/bolt';
import { EnvHttpProxyAgent } from 'undici';
import type { Environment } from '../catalog/index.js';
import type { Fetch, Log } from '../core/ports.js';
import { proxiesIn } from '../core/proxy.js';
import { clientOptions, slackLogger, webClient, type SlackSettings } from './client.js';
import type { Connection } from './connection.js';

interface Ports {
  fetch: Fetch;
  log: Log;
  env?: Environment;
}

const TIMEOUT_MS = 10_000;

/** A Socket Mode receiver that survives any outage, at start-up or later. */
export function socketReceiver(
  settings: SlackSettings,
  appToken: string,
  connection: Connection,
  ports: Ports,
): SocketModeReceiver {
  const asApp = webClient({ ...settings, botToken: appToken }, { ...ports, timeoutMs: TIMEOUT_MS });
  // The socket client fetches only its URL, and turns most failures into unhandled rejections. So
  // this retries for it, and fails only when the bot is stopping.
  const fetch: Fetch = async () => {
    const opened = await connection.keepTrying('SLACK_APP_TOKEN', () =>
      asApp.apps.connections.open(),
    );
    return Response.json(opened ?? { ok: false, error: 'stopping' });
  };
  const proxies = proxiesIn(ports.env ?? {});
  const receiver = new SocketModeReceiver({
    appToken,
    // The WebSocket does not go through `fetch`, so it needs its own way to the proxy.
    dispatcher: proxies && new EnvHttpProxyAgent(proxies),
    logger: slackLogger(ports.log),
    // The receiver does not inherit the app's options, and would call slack.com whatever they say.
    installerOptions: { clientOptions: clientOptions(settings, { fetch, timeoutMs: TIMEOUT_MS }) },
  });
  receiver.client.on('connected', () => connection.noteOpen());
  // The client's own error does not say why, and it tries again for ever.
  receiver.client.on('error', () =>
    connection.noteTrouble(
      'The socket to Slack failed.',
      'A proxy or firewall must allow WebSockets to *.slack.com.',
    ),
  );
  return receiver;
}

import { Type } from 'typebox';
import { path, type Connection } from '../http/index.js';

export type EventsCall = Connection<{
  routing_key?: string;
  routes?: Record<string, { routing_key: string | null }>;
  events_url?: string;
}>;

/** Returns the named route if it has a key, and otherwise `default`. */
export function routeOf(name: string | undefined, { settings }: EventsCall): string {
  return name && settings.routes?.[name]?.routing_key ? name : 'default';
}

export async function sendEvent(
  name: string | undefined,
  event: object,
  call: EventsCall,
): Promise<void> {
  const { routing_key, routes, events_url = 'https://events.pagerduty.com' } = call.settings;
  const reply = await call.httpFor({ baseUrl: events_url }).write({
    path: path`/v2/enqueue`,
    json: { routing_key: (name && routes?.[name]?.routing_key) || routing_key, ...event },
  });
  reply.json(Type.Object({ status: Type.Literal('success') }));
}

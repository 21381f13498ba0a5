import { Type, type Static } from 'typebox';
import { pageMarker } from '../../core/alert.js';
import { expectedError } from '../../core/errors.js';
import { shorten, singleLine } from '../../core/text.js';
import { path } from '../http/index.js';
import { correlationId } from '../shared/call-id.js';
import { connector } from './connector.js';
import { routeOf, sendEvent, type EventsCall } from './events.js';
import { listAll } from './list.js';
import { resolveIncident } from './resolve-incident.js';

// These lengths fit PagerDuty's 1,024-byte and 512 KB limits even with the widest characters.
const MAX_TITLE_LENGTH = 240;
const MAX_DESCRIPTION_LENGTH = 60_000;

const Input = Type.Object({
  title: Type.String({ minLength: 1, description: 'What is wrong, in a line.' }),
  description: Type.Optional(Type.String({ description: 'The details.' })),
  severity: Type.Enum(['critical', 'error', 'warning', 'info'], {
    default: 'critical',
    description: 'How bad it is.',
  }),
  assigned_to: Type.Optional(
    Type.String({
      description: "One of the connector's routes. Any other name takes the default.",
    }),
  ),
  dedup_key: Type.Optional(
    Type.String({
      minLength: 1,
      maxLength: 255,
      description: 'Pages with one key join one open incident. By default each call has its own.',
    }),
  ),
});

const Page = Type.Object({
  incident_id: Type.String({
    description: "The incident's dedup key. The Events API gives no other id.",
  }),
  title: Type.String({ description: 'As it was sent.' }),
  route: Type.String({ description: 'The route that it took, or default.' }),
});

type Input = Static<typeof Input>;
type Page = Static<typeof Page>;

export const createIncident = connector.tool({
  name: 'pagerduty_create_incident',
  description: 'Pages whoever is on call.',
  effect: 'write',
  requires: ['routing_key'],
  input: Input,
  output: Page,
  main: 'incident_id',
  examples: [
    {
      input: { title: 'checkout is failing', severity: 'critical', assigned_to: 'oncall-checkout' },
      output: {
        incident_id: 'skillrail-5d41402abc4b2a76',
        title: `checkout is failing ${pageMarker('k7m2p9xq4hcd')}`,
        route: 'default',
      },
    },
  ],
  prose: () => ({ marked: ['title', 'description'], legend: 'description' }),
  page: ({ dedup_key, assigned_to = 'default', env }: Input & { env?: string }) => ({
    key: dedup_key,
    resolve: {
      tool: resolveIncident.name,
      arguments: { route: assigned_to, ...(env && { env }) },
      keyArgument: 'incident_id',
    },
  }),
  async run(input, call) {
    const { title, description = '', severity, assigned_to } = input;
    const page = pageFor(input, call);
    const custom_details = {
      title: cut(title, MAX_TITLE_LENGTH * 10),
      description: cut(description, MAX_DESCRIPTION_LENGTH),
      assigned_to,
      run: call.runId,
    };
    const payload = { summary: page.title, source: 'skillrail', severity, custom_details };
    await sendEvent(
      page.route,
      { event_action: 'trigger', dedup_key: page.incident_id, payload },
      call,
    );
    return page;
  },
  // PagerDuty deduplicates only while an incident is open, so first look for one that was resolved
  // meanwhile. Without an API key the page is resent, because a page must not wait for a person.
  async recover(input, call) {
    const page = pageFor(input, call);
    if (!call.settings.api_key) return 'absent';
    return (await isKnown(page, call)) ? page : 'absent';
  },
  fact: ({ route }) => (route === 'default' ? 'paged' : `paged ${route}`),
});

function pageFor(input: Input, call: EventsCall): Page {
  // Rewrite any marker quoted from an alert, or this page would be attributed to that other run.
  const words = singleLine(input.title.replaceAll('[skillrail ', '[run '));
  return {
    incident_id: call.pageKey ?? input.dedup_key ?? correlationId(call),
    title: `${cut(words, MAX_TITLE_LENGTH)} ${pageMarker(call.runId)}`,
    route: routeOf(input.assigned_to, call),
  };
}

/** Matches on this run's marker, because an earlier incident may share the `dedup_key`. */
async function isKnown({ incident_id }: Page, { http, runId }: EventsCall): Promise<boolean> {
  const request = { path: path`/incidents`, query: { incident_key: incident_id } };
  try {
    const found = await listAll(http, request, 'incidents', Type.Object({ title: Type.String() }));
    return found.some(({ title }) => title.includes(pageMarker(runId)));
  } catch (error) {
    expectedError(error);
    return false;
  }
}

function cut(text: string, length: number): string {
  return shorten(text, length, '… (cut)');
}

import { findPageMarker } from '../../src/core/alert.js';
import { failureOf, fakeService, httpContract, openTool, SECRET } from './http/fake-service.js';
import { crashAfterSending, isPost } from './jobs/through-engine.js';

const connectors = (url, settings = {}) => ({
  pagerduty: { url, events_url: url, routing_key: SECRET, api_key: `${SECRET}-rest`, ...settings },
});

async function open(name, answer, settings?) {
  const service = await fakeService(answer);
  return { ...service, ...openTool(name, connectors(service.url, settings)) };
}

describe('paging', () => {
  const name = 'pagerduty_create_incident';
  const input = { title: '결제 장애', description: 'Report', assigned_to: 'oncall-pay' };
  const accepted = { status: 202, json: { status: 'success' } };

  /** Opens an incident unless one with its key is open, and never answers the first event. */
  function pagerDuty({ resolvesAtOnce = false, isRestDown = false, incidents = [] } = {}) {
    let events = 0;
    const answer = ({ method, json, query }) => {
      const withKey = (wanted) => incidents.filter(({ key }) => key === wanted);
      if (method === 'GET')
        return isRestDown ? { status: 503 } : { json: { incidents: withKey(query.incident_key) } };
      if (!withKey(json.dedup_key).some(({ isOpen }) => isOpen))
        incidents.push({
          key: json.dedup_key,
          title: json.payload.summary,
          isOpen: !resolvesAtOnce,
        });
      return ++events === 1 ? 'hang' : accepted;
    };
    return { answer, incidents };
  }

  httpContract(name, {
    connectors,
    input,
    success: {
      answer: accepted,
      output: { title: '결제 장애 [skillrail run1]', route: 'default' },
    },
  });

  test('the event has what the step gave, and not the REST key', async () => {
    const { call, requests } = await open(name, accepted);
    expect((await call({ ...input, dedup_key: 'pay' })).incident_id).toBe('pay');
    expect(requests[0].headers).not.toHaveProperty('authorization');
    expect(requests[0]).toMatchObject({
      path: '/v2/enqueue',
      json: {
        routing_key: SECRET,
        event_action: 'trigger',
        dedup_key: 'pay',
        payload: {
          severity: 'critical',
          custom_details: { description: 'Report', assigned_to: 'oncall-pay' },
        },
      },
    });
  });

  test('two steps of one run are two pages', async () => {
    const { call } = await open(name, accepted);
    const second = await call(input, { idempotencyKey: 'run1/other/call' });
    expect((await call(input)).incident_id).not.toBe(second.incident_id);
  });

  test.each([
    ['oncall-pay', 'pay-team-key', 'oncall-pay'],
    ['oncall-search', SECRET, 'default'],
    ['oncall-unset', SECRET, 'default'],
    ['constructor', SECRET, 'default'],
  ])('assigned_to %s chooses its route', async (assigned_to, key, route) => {
    const routes = {
      'oncall-pay': { routing_key: 'pay-team-key' },
      'oncall-unset': { routing_key: '${UNSET_KEY}' },
    };
    const { call, requests } = await open(name, accepted, { routes });
    expect((await call({ ...input, assigned_to })).route).toBe(route);
    expect(requests[0].json.routing_key).toBe(key);
  });

  test.each(['가', 'a🔥', '\u0001', '[skillrail other] '])(
    "endless %j fits PagerDuty's limits, and ends with this run's marker",
    async (unit) => {
      const { call, requests } = await open(name, accepted);
      await call({ title: unit.repeat(9000), description: unit.repeat(600_000) });
      const [{ body, json }] = requests;
      const { summary, custom_details } = json.payload;
      expect(summary).toMatch(/^\P{Surrogate}+ \(cut\) \[skillrail run1\]$/u);
      expect(findPageMarker(summary)).toBe('run1');
      expect(custom_details.description.endsWith('(cut)')).toBe(true);
      expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(1024);
      expect(Buffer.byteLength(body)).toBeLessThanOrEqual(512_000);
    },
  );

  test.each([
    ['with only a routing key', {}, { api_key: undefined }],
    ['when the REST API is down', { isRestDown: true }, {}],
    ['when the incident was resolved meanwhile', { resolvesAtOnce: true }, {}],
  ])('a crash after sending gives one page, %s', async (_, behaviour, changes) => {
    const { answer, incidents } = pagerDuty(behaviour);
    const { url, requests } = await fakeService(answer);
    const settings = JSON.parse(JSON.stringify(connectors(url, changes)));
    const run = await crashAfterSending(name, input, settings, () => requests.some(isPost));
    expect(run.status).toBe('completed');
    expect(incidents).toMatchObject([
      { key: run.outputs.result, title: `결제 장애 [skillrail ${run.id}]` },
    ]);
  });

  test("an earlier run's incident with the same key does not pass for this page", async () => {
    const { answer } = pagerDuty({ incidents: [{ key: 'pay', title: 'Down [skillrail run0]' }] });
    const { recover } = await open(name, answer);
    expect(await recover({ ...input, dedup_key: 'pay' })).toBe('absent');
  });
});

describe('who is on call', () => {
  const name = 'pagerduty_get_oncall';
  const input = { escalation_policy: 'pay' };
  const policy = { id: 'PABC123', name: 'Pay' };
  const shift = (level) => ({
    user: { summary: `Level ${level}`, email: `${level}@example.com` },
    schedule: null,
    escalation_level: level,
    end: null,
  });
  /** One shift a page. */
  const account =
    (...shifts) =>
    ({ path, query }) => {
      if (path === '/escalation_policies')
        return { json: { escalation_policies: [{ id: 'POTHER1', name: 'Payroll' }, policy] } };
      if (path === '/escalation_policies/PABC123') return { json: { escalation_policy: policy } };
      if (query['escalation_policy_ids[]'] !== policy.id) return { status: 404 };
      const next = Number(query.offset) + 1;
      return { json: { oncalls: shifts.slice(next - 1, next), more: next < shifts.length } };
    };

  httpContract(name, {
    connectors,
    input,
    success: {
      answer: account(shift(2), shift(1)),
      output: { name: 'Level 1', email: '1@example.com', oncalls: [{ level: 1 }, { level: 2 }] },
    },
    empty: { answer: account(), output: { name: null, oncalls: [], fact: 'nobody on call' } },
  });

  test('a policy can be given by its id', async () => {
    const { call } = await open(name, account(shift(1)));
    expect((await call({ escalation_policy: 'PABC123' })).name).toBe('Level 1');
  });

  test.each(['Payrol', 'PNOSUCH'])('the unknown policy %s is an error', async (unknown) => {
    const { call } = await open(name, account(shift(1)));
    expect((await failureOf(call({ escalation_policy: unknown }))).code).toBe('not_found');
  });
});

import { systemClock } from '../../../src/core/system.js';
import { ago, outage, times } from '../../services/log-layouts.js';
import { failureOf, fakeService, openTool } from '../http/fake-service.js';
import { fakeLoki } from './fake-loki.js';

async function open(entries, { others, ...options } = {}) {
  const { url, requests } = await fakeLoki(entries);
  const connectors = { loki: { url }, ...others };
  const { call } = openTool('logs_find_errors', connectors, { clock: systemClock, ...options });
  return { requests, find: (args) => call({ service: 'checkout', environment: 'prod', ...args }) };
}

const entry = (line, labels, minutes = 1) => ({
  time: ago(minutes),
  labels: { app: 'checkout', env: 'production', ...labels },
  line,
});

test.each([
  [
    "pino's JSON, by namespace",
    ({ level, text, service, environment }) => ({
      labels: { app: service, namespace: `shop-${environment}`, container: 'app' },
      line: JSON.stringify({ level: { info: 30, error: 50, fatal: 60 }[level], msg: text }),
      // Loki's own guess, from the words in a line whose level is a number.
      metadata: { detected_level: text.includes('error') ? 'error' : 'unknown' },
    }),
  ],
  [
    'OTLP',
    ({ level, text, service, environment }) => ({
      labels: { service_name: service, deployment_environment_name: environment },
      line: text,
      metadata: { severity_text: level.toUpperCase() },
    }),
  ],
  [
    'logfmt, with the environment in the line',
    ({ level, text, service, environment }) => ({
      labels: { container: service },
      line: `level=${level} env=${environment} msg="${text}"`,
    }),
  ],
  [
    'ECS',
    ({ level, text, service, environment }) => ({
      labels: { job: service },
      line: JSON.stringify({
        'log.level': level,
        error: { message: text },
        service: { environment },
      }),
    }),
  ],
  [
    'plain text',
    ({ time, level, text, service, environment }) => ({
      labels: { app: service, env: environment },
      line: `${new Date(time).toISOString()} ${level.toUpperCase()} ${text}`,
    }),
  ],
])('counts and groups an outage in %s', async (_, write) => {
  const { find } = await open(outage().map((line) => ({ time: line.time, ...write(line) })));
  expect(await find()).toMatchObject({
    source: 'loki',
    total: 1331,
    sampled: null,
    notes: [],
    groups: [
      { count: 1200, message: expect.stringContaining('No connection for order') },
      { count: 100, message: expect.stringContaining('upstream answered 503') },
      { count: 30, message: expect.stringContaining('upstream answered 404') },
      { count: 1, message: expect.stringContaining('Out of memory') },
    ],
  });
});

test.each([
  ['there are no lines', [], 'Loki has no lines of checkout in this period.'],
  ['they are old', [entry('ERROR x', {}, 20)], 'has no lines'],
  [
    "they are a sibling's",
    [entry('ERROR x', { app: 'checkout-worker', container: 'checkout' })],
    'has no lines',
  ],
  [
    "they are staging's",
    [entry('ERROR x', { env: 'stg' })],
    'has lines from staging, but none from prod.',
  ],
  ['they have no level', [entry('GET / 500')], 'No level could be read in 1 line'],
])('has not checked when %s', async (_, entries, reason) => {
  expect(await (await open(entries)).find()).toMatchObject({
    checked: false,
    total: null,
    reason: expect.stringContaining(reason),
  });
});

test('says zero of lines that it read, and what it could not read', async () => {
  const { find } = await open([entry('INFO up'), entry('WARN slow'), entry('  at main')]);
  expect(await find()).toMatchObject({
    checked: true,
    total: 0,
    notes: ["No level could be read in 1 line of checkout's 3."],
  });
});

test('does not say zero beside errors whose environment it cannot tell', async () => {
  const { find } = await open([entry('INFO up'), entry('ERROR x', { env: '' })]);
  expect(await find()).toMatchObject({
    checked: false,
    reason: expect.stringContaining('1 error'),
  });
});

test("takes the alert's word for what its own namespace is", async () => {
  const { find } = await open([entry('ERROR x', { namespace: 'shop-demo' })]);
  expect(await find({ namespace: 'shop-demo' })).toMatchObject({ total: 1, notes: [] });
});

test('samples a storm from all of the period, not from its end', async () => {
  const { find } = await open(
    [
      ...times(3000, (n) => entry(`ERROR Timeout in job ${n}`, {}, 9)),
      ...times(1000, () => entry('ERROR Newer')),
    ],
    { limits: { result_bytes: 400_000 } },
  );
  const { total, sampled, groups } = await find();
  expect(total).toBe(4000);
  expect(sampled).toBeLessThan(1000);
  expect(groups[0].message).toMatch(/^ERROR Timeout/);
  expect(groups[0].count / sampled).toBeCloseTo(0.75, 1);
});

test('reads more errors than Loki gives in one answer', async () => {
  const { find } = await open(times(6000, (n) => entry('ERROR Boom', {}, 1 + (n % 12))));
  expect(await find()).toMatchObject({ total: 6000, sampled: null, groups: [{ count: 6000 }] });
});

test('keeps to "until"', async () => {
  const { find } = await open([entry('ERROR Then', {}, 90), entry('ERROR Now')]);
  expect((await find({ since: 'now-2h', until: 'now-1h' })).groups).toEqual([
    { message: 'ERROR Then', count: 1 },
  ]);
});

const services = {
  default: { logs: { selector: '{unit=~"shop-{{service}}", tier="{{environment}}"}' } },
};
const unit = (name, tier) => ({
  time: ago(1),
  labels: { unit: name, tier },
  line: `ERROR ${name} ${tier}`,
});

test("follows a selector, under any of the environment's names", async () => {
  const { find } = await open(
    [unit('shop-checkout', 'production'), unit('shop-checkout', 'staging')],
    { services },
  );
  expect(await find()).toMatchObject({
    groups: [{ message: 'ERROR shop-checkout production' }],
    total: 1,
    notes: [],
  });
  expect((await failureOf(find({ environment: undefined }))).message).toContain(
    'No environment is given',
  );
});

describe('a selector written for one service', () => {
  const under = async (selector, apps) => {
    const entries = apps.map((app) => entry(`ERROR ${app}`, { app, team: 'shop' }));
    return (await open(entries, { services: { checkout: { logs: { selector } } } })).find();
  };

  test.each([
    ['{app="shop-checkout"}', ['shop-checkout', 'cart'], 1],
    ['{app=~"till|basket"}', ['till', 'basket', 'cart'], 2],
    ['{team="shop"}', ['checkout', 'checkout-worker', 'cart'], 1],
  ])('%s finds its lines among %j', async (selector, apps, total) => {
    expect(await under(selector, apps)).toMatchObject({ total, notes: [] });
  });

  test('says whose lines it took when they have another name', async () => {
    expect(await under('{team="shop"}', ['till'])).toMatchObject({
      total: 1,
      notes: ["The lines of till are counted as checkout's."],
    });
  });

  test("does not blame it for its neighbours' errors when it is silent", async () => {
    expect(await under('{team="shop"}', ['cart', 'search'])).toMatchObject({
      checked: false,
      reason: 'The lines found are of cart and search, and none is of checkout.',
    });
  });
});

test.each(['.*', 'c.eckout', 'x|checkout', 'x"} or {app="checkout', 'x\\', 'x\n'])(
  'takes %j for a name, and not for LogQL',
  async (service) => {
    for (const options of [{}, { services }]) {
      const { find } = await open([entry('ERROR x'), unit('shop-checkout', 'prod')], options);
      expect(await find({ service })).toMatchObject({ checked: false });
    }
  },
);

describe('with Elasticsearch set up too', () => {
  const noIndex = { json: { indices: [], fields: {} } };
  async function both(reply, entries, options) {
    const { url, requests } = await fakeService(reply);
    const { find } = await open(entries, { others: { elasticsearch: { url } }, ...options });
    return { find, requests };
  }

  test.each([
    ['has no such service', noIndex],
    ['is down', { status: 503 }],
  ])('Loki answers when it %s', async (_, reply) => {
    const { find } = await both(reply, [entry('ERROR x')]);
    expect(await find()).toMatchObject({ source: 'loki', total: 1 });
  });

  test("its failure is not hidden by Loki's having nothing", async () => {
    const { find } = await both({ status: 503 }, []);
    expect((await failureOf(find())).code).toBe('unavailable');
  });

  test('it is not asked when the settings say Loki', async () => {
    const { find, requests } = await both(noIndex, [], {
      services: { checkout: { logs: { source: 'loki' } } },
    });
    expect((await find()).reason).toBe('Loki has no lines of checkout in this period.');
    expect(requests).toEqual([]);
  });

  test('credentials that may read only the logs of one service are enough', async () => {
    const narrow = ({ path }) =>
      path === '/logs-checkout-*/_field_caps' ? noIndex : { status: 403 };
    const { find } = await both(narrow, []);
    expect((await find()).reason).toContain('Elasticsearch has no lines');
  });
});

describe('messages', () => {
  const countsOf = async (messages) => {
    const { find } = await open(
      messages.map((msg) => entry(JSON.stringify({ level: 'error', msg }))),
    );
    return (await find()).groups.map(({ count }) => count);
  };

  test.each(
    [
      [
        'Timed out after 900ms',
        'Timed out after 1.2 s',
        'Timed out after 503 ms',
        'Timed out after 1,404ms',
      ],
      ['Order 404 failed', 'Order 503 failed', 'Order 17 failed'],
      ['Cart 404 is gone', 'Cart 503 is gone', 'Cart 612 is gone'],
      [
        'No 550e8400-e29b-41d4-a716-446655440000',
        'No abcdefab-e29b-41d4-a716-446655440000',
        'No deadbeefcafe',
      ],
      ['Charge ch_3MtwBwLk failed', 'Charge ch_AbCdEfGhIj failed'],
      ['Cannot mail ann@example.com', 'Cannot mail bo.b@example.org'],
      ['dial 10.0.0.1:5432: refused', 'dial 10.0.12.7:6432: refused'],
      ['checkout-849ff-x2x9z is full', 'checkout-7d4b8c-qwrtz is full'],
      ['GET /orders/1 answered 503', 'GET /orders/22 answered 503'],
      ['주문 123번 실패', '주문 98765번 실패'],
      ['Boom\n  at a.js:1', 'Boom\n  at b.js:9\n  at c.js:2'],
    ].map((messages) => [messages]),
  )('merge: %j', async (messages) => {
    expect(await countsOf(messages)).toEqual([messages.length]);
  });

  test.each(
    [
      ['upstream answered 503', 'upstream answered 404', 'upstream answered 0'],
      ['503 from stock', '404 from stock'],
      ['GET /cart 502 12ms', 'GET /cart 500 12ms'],
      ['status=503 took 3ms', 'status=429 took 3ms'],
      ['exit code 137', 'exit code 1'],
      ['SQLSTATE 23505', 'SQLSTATE 40001'],
      ['ORA-00942 raised', 'ORA-12541 raised'],
      ['redis-1 is down', 'postgres-1 is down'],
      ['s3 is slow', 'ec2 is slow'],
      [
        'Traceback (most recent call last):\n  File a\nKeyError: x',
        'Traceback (most recent call last):\n  File a\nOSError: y',
      ],
    ].map((messages) => [messages]),
  )('stay apart: %j', async (messages) => {
    expect(await countsOf(messages)).toEqual(messages.map(() => 1));
  });

  test('merge when a word takes dozens of values, as a name does', async () => {
    const letter = (n) => String.fromCharCode(103 + n);
    const names = times(60, (n) => letter(n % 20) + letter(Math.floor(n / 20)));
    const messages = [
      ...names.map((name) => `No cart for "${name}": upstream answered 503`),
      ...names.slice(30).map((name) => `No cart for "${name}": upstream answered 404`),
      ...times(9, () => 'Cannot reach redis'),
      ...times(8, () => 'Cannot reach postgres'),
    ];
    expect(await countsOf(messages)).toEqual([60, 30, 9, 8]);
  });

  test('merge when an id happens to have no digit', async () => {
    const usual = times(30, (n) => `Job k${n}xq failed on w${n}`);
    expect(await countsOf([...usual, 'Job kzxq failed on w7', 'Job k7xq failed on wz'])).toEqual([
      32,
    ]);
  });

  test('are cut before an address, so that masking sees none in half', async () => {
    const { find } = await open([entry(`ERROR ${'word '.repeat(57)}ann.smith@example.com`)]);
    expect((await find()).groups[0].message).toMatch(/word…$/);
  });
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { checkArguments, schemaProblems } from '../../../src/catalog/index.js';
import { defaultLimits } from '../../../src/core/limits.js';
import { openToolbox } from '../../../src/tools/toolbox.js';
import { makeProject, onCleanup } from '../../support/project.js';

export const NOW = Date.parse('2026-01-05T09:00:00Z');
/** Use it as a connector's credential, and the contract checks that no error shows it. */
export const SECRET = 'sw0rdfish-0123456789abcdef012345';

/**
 * A server on loopback, closed after the test. `answer` is a reply, or a function of the request
 * and its number that gives one: `{ status, headers, json }` or `text`, `'hang'` or `'reset'`.
 */
export async function fakeService(answer, host = '127.0.0.1') {
  const requests = [];
  const respond = async (incoming, response) => {
    const [path, search] = incoming.url.split('?');
    const { method, headers } = incoming;
    const body = await text(incoming);
    const query = Object.fromEntries(new URLSearchParams(search));
    const request = { method, url: incoming.url, path, query, headers, body };
    if (headers['content-type']?.includes('json')) request.json = JSON.parse(body);
    else request.form = Object.fromEntries(new URLSearchParams(body));
    requests.push(request);

    const reply = typeof answer === 'function' ? await answer(request, requests.length) : answer;
    if (reply === 'hang') return;
    if (reply === 'reset') return void incoming.socket.resetAndDestroy();
    response.writeHead(reply.status ?? 200, reply.headers);
    response.write(reply.text ?? JSON.stringify(reply.json) ?? '');
    if (!reply.endless) response.end();
  };
  const server = createServer((...exchange) => void respond(...exchange)).listen(0, host);
  await once(server, 'listening');
  const close = () => new Promise((done) => server.close(done).closeAllConnections());
  onCleanup(close);
  return { url: `http://${host}:${server.address().port}`, requests, server, close };
}

/** A clock that starts at `NOW`, and whose sleeps take no time. */
export function instantClock(start = NOW) {
  const sleeps = [];
  return {
    sleeps,
    now: () => sleeps.reduce((time, ms) => time + ms, start),
    monotonic: () => sleeps.reduce((time, ms) => time + ms, 0),
    sleep: async (ms, signal) => void (signal?.throwIfAborted(), sleeps.push(ms)),
  };
}

/** A tool under a real config file, called as the gateway calls it. `connectors` goes under `section`. */
export function openTool(
  name,
  connectors,
  {
    env = {},
    clock = instantClock(),
    limits = {},
    fetch = globalThis.fetch,
    section = 'connectors',
    services,
  } = {},
) {
  const config = makeProject({
    config: { [section]: connectors, ...(services && { services }) },
  }).loadConfig(env);
  const tool = openToolbox(config, { fetch, clock }).tools.find((each) => each.name === name);
  const contextWith = (changes) => ({
    runId: 'run1',
    key: 'step/call',
    idempotencyKey: 'run1/step/call',
    signal: new AbortController().signal,
    sql: {},
    limits: { ...defaultLimits, ...limits },
    ...changes,
  });
  return {
    tool,
    config,
    clock,
    /** Gives the output, which must fit the tool's schema, and its `fact`. */
    call: async (args, context = {}) => {
      const input = checkArguments(tool, args);
      await tool.inspect?.(input, contextWith(context));
      const output = await tool.run(input, contextWith(context));
      expect(schemaProblems(tool.output, output)).toEqual([]);
      return { ...output, fact: tool.fact(output, input) };
    },
    recover: (args, context = {}) => tool.recover(checkArguments(tool, args), contextWith(context)),
  };
}

export const failureOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`It did not fail: ${JSON.stringify(value)}`)),
    (error) => error,
  );

/**
 * What every HTTP tool must do.
 *
 * - `connectors(url)` is the config, and `input` the arguments.
 * - `success` and `empty` are each `{ answer, output }`. A write has no `empty`.
 * - `when(request)` picks the request that fails, for a tool that makes others first.
 * - `section: 'tools'` is for a tool that the config declares, and `unset` is its config with no settings.
 * - `readsBody: false` is for a write that takes nothing from the body of its answer.
 */
export function httpContract(name, options) {
  const { connectors, input, success, empty, when = () => true, readsBody = true } = options;
  const { section = 'connectors', unset = {} } = options;
  const open = (config, settings = {}) => openTool(name, config, { section, ...settings });

  async function against(fault, settings) {
    const hits = [];
    const service = await fakeService((request, number) => {
      const reply = when(request) && fault(request, hits.push(request));
      const usual = success.answer;
      return reply || (typeof usual === 'function' ? usual(request, number) : usual);
    });
    const opened = open(connectors(service.url), settings);
    return { ...opened, service, hits, isWrite: opened.tool.effect === 'write' };
  }

  describe(`${name} keeps the HTTP contract`, () => {
    test.each(Object.entries({ success, ...(empty && { empty }) }))('%s', async (_, example) => {
      const { url } = await fakeService(example.answer);
      expect(await open(connectors(url)).call(input)).toMatchObject(example.output);
    });

    test('its examples fit its schemas', () => {
      const { tool } = open(unset);
      expect(tool.examples).not.toEqual([]);
      for (const example of tool.examples) {
        expect(schemaProblems(tool.input, example.input)).toEqual([]);
        expect(schemaProblems(tool.output, example.output)).toEqual([]);
      }
    });

    test('with no settings it says what to set', async () => {
      const { tool, call } = open(unset);
      expect(tool.needs).toMatch(new RegExp(`^${section}\\.`));
      const error = await failureOf(call(input));
      expect(error).toMatchObject({ code: 'not_configured', uncertain: false });
      expect(error.fix).toContain(tool.needs);
    });

    test('401 is definite, and shows no credential even when the service echoes it', async () => {
      const { call, hits } = await against(({ headers, body }) => ({
        status: 401,
        text: `Refused ${headers.authorization} ${SECRET} ${body}`,
      }));
      const error = await failureOf(call(input));
      expect(error).toMatchObject({ code: 'failed', uncertain: false });
      expect(error.fix).toContain(`credentials in ${section}.`);
      expect(error.message).toContain('401: Refused');
      expect(error.message).not.toContain(SECRET);
      expect(error.message).not.toContain(hits[0].headers.authorization ?? SECRET);
    });

    test('after 429 it says how long to wait, and leaves trying again to the gateway', async () => {
      const limited = { status: 429, headers: { 'retry-after': '2' } };
      const { call, hits } = await against((_, number) => number === 1 && limited);
      expect(await failureOf(call(input))).toMatchObject({
        isTransient: true,
        uncertain: false,
        retryAfterMs: 2000,
      });
      expect(hits).toHaveLength(1);
    });

    test.each([
      ['500', { status: 500, text: 'Oops' }, 'unavailable', /500: Oops/],
      ['a reset connection', 'reset', 'unavailable', /no complete answer/],
      ...(readsBody
        ? [
            ['a body of the wrong shape', { json: 'hello' }, 'failed', /not what was expected/],
            ['a login page', { text: '<html>Sign in</html>' }, 'failed', /not JSON/],
            ['no body', { text: '' }, 'failed', /is empty/],
          ]
        : []),
    ])('%s fails, and leaves a write in doubt', async (_, reply, code, message) => {
      const { call, hits, isWrite } = await against(() => reply);
      const error = await failureOf(call(input));
      expect(error).toMatchObject({ code, uncertain: isWrite, fix: expect.any(String) });
      expect(error.message).toMatch(message);
      expect(hits).toHaveLength(1);
    });

    test('a refused connection is definite', async () => {
      const { call, service } = await against(() => false);
      await service.close();
      const error = await failureOf(call(input));
      expect(error).toMatchObject({ code: 'unavailable', uncertain: false });
      expect(error.message).toContain('could not be reached');
    });

    test('it stops at its time limit', async () => {
      const limit = new AbortController();
      const reason = new Error('Out of time');
      const { call } = await against(() => (limit.abort(reason), 'hang'));
      expect(await failureOf(call(input, { signal: limit.signal }))).toBe(reason);
    });

    test('an oversized answer fails without being read to its end', async () => {
      const endless = { text: ' '.repeat(200_000), endless: true };
      const { call, isWrite } = await against(() => endless, { limits: { result_bytes: 100_000 } });
      const error = await failureOf(call(input));
      expect(error).toMatchObject({ code: 'failed', uncertain: isWrite });
      expect(error.fix).toContain('limits.result_bytes');
    });

    test('a redirect to another origin is not followed', async () => {
      const elsewhere = await fakeService({ json: {} });
      const { call } = await against(() => ({ status: 307, headers: { location: elsewhere.url } }));
      expect(await failureOf(call(input))).toMatchObject({ code: 'failed', uncertain: false });
      expect(elsewhere.requests).toEqual([]);
    });
  });
}

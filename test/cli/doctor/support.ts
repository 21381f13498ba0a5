import { loadCatalog } from '../../../src/app/catalog.js';
import { loadToolSpecs } from '../../../src/app/tools.js';
import { startSlackStandIn } from '../../../src/authoring/playground/stand-in/index.js';
import { examine } from '../../../src/cli/doctor/index.js';
import { buildManifest, manifestOptions } from '../../../src/slack/manifest.js';
import { onCleanup } from '../../support/project.js';

export const hello = { steps: [{ id: 'a', action: 'render', template: 'Hello' }] };

const users = ['UADMIN1', 'UADMIN2', 'UMANAGER', 'UMEMBER'].map((id) => ({
  id,
  name: id.slice(1).toLowerCase(),
  email: `${id.slice(1).toLowerCase()}@example.com`,
}));

/** A workspace whose app was made from the project as it is now, and the variables that reach it. */
export async function installed(project, { people = [], requestUrl, ...options } = {}) {
  const config = project.loadConfig();
  const { skills } = loadCatalog(config, await loadToolSpecs(config));
  const { manifest } = buildManifest(skills, manifestOptions(config, requestUrl));
  const slack = await startSlackStandIn({
    manifest,
    users: [...users, ...people],
    channels: [],
    ...options,
  });
  onCleanup(() => slack.close());
  const env = {
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    SLACK_CONFIG_TOKEN: slack.configToken,
  };
  return { slack, env };
}

/** Runs every check, and fails if one reaches past loopback or a failure has no fix. */
export async function doctor(project, env = {}, { fetch = globalThis.fetch, ...options } = {}) {
  const strays = [];
  const guarded = (url, init) => {
    if (new URL(url).hostname === '127.0.0.1') return fetch(url, init);
    strays.push(String(url));
    return Promise.reject(new Error('Not on loopback'));
  };
  const results = [];
  const settings = { file: project.configFile, env, timeoutMs: 45_000, fetch: guarded, ...options };
  for await (const some of examine(settings)) results.push(...some);
  expect(strays).toEqual([]);
  expect(results.filter(({ status, fix }) => status === 'failed' && !fix)).toEqual([]);

  /** A check's results as text, a line each. */
  const of = (check) =>
    results
      .filter((result) => result.check === check)
      .map(({ status, subject, message, fix }) =>
        `${status} ${subject}: ${message}${fix ? ` Fix: ${fix}` : ''}`.replaceAll(
          `${project.folder}/`,
          '',
        ),
      );
  return { results, of };
}

/** Lines that match these patterns, in this order, and no others. */
export const lines = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

/** A `fetch` that changes one Slack method's answer, for what the stand-in cannot be made to say. */
export const answering = (method, change) => async (url, init) => {
  const response = await fetch(url, init);
  if (!String(url).endsWith(`/${method}`)) return response;
  return Response.json(change(await response.json()));
};

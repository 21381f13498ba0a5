import { loadCatalog } from '../../../src/app/catalog.js';
import { loadToolSpecs } from '../../../src/app/tools.js';
import { makeProject } from '../../support/project.js';

const steps = [{ id: 'a', action: 'render', template: 'Hello' }];
const webhook = { type: 'webhook' };

test.each([
  [{ trigger: { type: 'slack_message' } }, 'error', 'needs "channel"'],
  [{ trigger: { type: 'schedule', cron: 'weekly' } }, 'error', 'not a cron schedule'],
  [{ trigger: { type: 'schedule', cron: '0 9 31 2 *' } }, 'error', 'never comes round'],
  [
    { trigger: { type: 'schedule', cron: '0 9 * * *', timezone: 'Asia/Soeul' } },
    'error',
    'Did you mean "Asia/Seoul"?',
  ],
  [{ trigger: { ...webhook, cron: '0 9 * * *' } }, 'error', 'has no "cron"'],
  [{ trigger: { ...webhook, run_as: 'UADMIN1' } }, 'error', 'cannot act as a person'],
  [{ trigger: { ...webhook, run_as: 'nobody' } }, 'warning', 'will be denied'],
  [
    { trigger: webhook, inputs: [{ name: 'app', required: true }] },
    'error',
    'required input "app"',
  ],
  [
    { trigger: { ...webhook, inputs: { ap: 'x' } }, inputs: [{ name: 'app' }] },
    'error',
    'Did you mean "app"?',
  ],
  [{ trigger: { ...webhook, key: '{{service}}' } }, 'error', 'names of labels or named groups'],
  [{ trigger: { ...webhook, key: [] } }, 'error', 'would make all alerts one'],
  [{ trigger: { ...webhook, resolve: 'OK|' } }, 'error', 'every message for a recovery'],
  [{ trigger: { ...webhook, resolve: true } }, 'error', 'every message for a recovery'],
  [{ trigger: { ...webhook, resolve: '(?=OK)' } }, 'error', 'not an RE2 pattern'],
  [
    { trigger: { ...webhook, pattern: '(?P<app>.+) died', key: 'app', resolve: 'lives' } },
    'warning',
    'Add a group (?P<app>…)',
  ],
  [{ trigger: { type: 'schedule', cron: '0 9 * * *', key: 'app' } }, 'error', 'has no "key"'],
  [{ follow_ups: ['othre'] }, 'warning', 'Did you mean "other"?'],
  [
    { follow_ups: [{ skill: 'other', inputs: { app: '{{nothing}}' } }] },
    'error',
    '"nothing" is not defined',
  ],
  [{ follow_ups: ['other'] }, 'warning', 'needs the input "app"'],
  [{ on_failure: '{{context.user.id}}' }, 'error', 'fixed "#name"'],
])('%j gets the %s: %s', async (keys, severity, message) => {
  const other = { inputs: [{ name: 'app', required: true }], steps };
  const config = makeProject({ skills: { job: { steps, ...keys }, other } }).loadConfig();
  expect(loadCatalog(config, await loadToolSpecs(config)).diagnostics).toMatchObject([
    { severity, message: expect.stringContaining(message) },
  ]);
});

import { ago } from '../../services/log-layouts.js';
import { skillrail } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';
import { fakeService, SECRET } from '../../tools/http/fake-service.js';
import { fakeLoki } from '../../tools/logs/fake-loki.js';
import { doctor, lines } from './support.js';

async function projectWith(services) {
  const entry = (app, env, line) => ({ time: ago(30), labels: { app, env }, line });
  const loki = await fakeLoki([
    entry('checkout', 'prod', 'level=info msg=Started'),
    entry('checkout', 'prod', 'level=error msg=Private'),
    entry('checkout', 'staging', 'level=info msg=Started'),
    entry('cart', 'prod', 'prio=3 msg=Private'),
  ]);
  const github = await fakeService(({ path }) =>
    path === '/repos/acme/checkout/deployments'
      ? { json: [{ environment: 'production' }, { environment: 'Preview' }] }
      : { status: 404, json: { message: 'Not Found' } },
  );
  const connectors = { loki: { url: loki.url }, github: { url: github.url, token: SECRET } };
  return makeProject({ config: { connectors, services } });
}

const shared = { default: { repository: 'acme/{{service}}' } };
const without = (word, found) => found.filter((line) => !line.includes(word));

test("says what each named service's settings find", async () => {
  const project = await projectWith({ ...shared, checkout: {}, cart: {} });
  expect(without('.metrics', (await doctor(project)).of('services'))).toEqual(
    lines(
      /^ok services.checkout.repository \(production\): acme\/checkout .* production and Preview\.$/,
      /^ok services.checkout.logs \(production\): 2 lines and 1 error in the last hour, in \{app=.*\}\. Levels are in level\.$/,
      /^failed services.cart.repository .*does not show acme\/cart\. Fix: Set services.cart.repository/,
      /^warning services.cart.logs .*No level could be read in 1 line .* Fix: .*logs.fields/,
    ),
  );
});

test('tries the defaults for a service that is given', async () => {
  const project = await projectWith(shared);
  expect((await doctor(project)).of('services')).toEqual(lines(/^skipped .*doctor --service NAME/));
  const { stdout } = await skillrail(project, 'doctor --service checkout --environment stg');
  expect(stdout).toContain('services.checkout.logs (stg): 1 line and 0 errors in the last hour');
});

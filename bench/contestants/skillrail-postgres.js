// One process of a cluster. It may finish a run that another process started.
import { tell } from '../support/apart.js';
import { personOf, serveApp } from '../support/app.js';
import { makeProject } from '../support/project.js';
import { tally } from '../support/workflow.js';

let served;

export async function open(url) {
  served = await serveApp(makeProject({ config: { state: url } }), {
    onRest: ({ id, status }) => tell({ id, status }),
  });
}

export const start = async (number) => (await served.start('plain', personOf(number))).id;

export const assertRecorded = (runs) => served.assertIndexed(runs);

export async function close() {
  await served.app.close();
  return tally.steps;
}

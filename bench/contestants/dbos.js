// DBOS at its fastest: a workflow runs at once in the process that starts it, with no queue.
import { Server, Socket } from 'node:net';
import { DBOS } from '@dbos-inc/dbos-sdk';
import { tell } from '../support/apart.js';
import { perform, STEPS, tally } from '../support/workflow.js';

const workflow = DBOS.registerWorkflow(
  async () => {
    const run = DBOS.workflowID;
    for (const name of STEPS) await DBOS.runStep(async () => perform(run, name), { name });
  },
  { name: 'plain' },
);

/** Ends the process if it listens, or connects to anything but the database. DBOS would catch an error. */
function confineTo({ hostname, port }) {
  const refuse = (what) => {
    console.error(`DBOS tried to ${what}. It may only connect to its database.`);
    process.exit(1);
  };
  // oxlint-disable-next-line typescript/unbound-method -- it is applied to its socket
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (...args) {
    if (args[0] !== Number(port) || args[1] !== hostname) refuse('connect elsewhere');
    return connect.apply(this, args);
  };
  Server.prototype.listen = () => refuse('listen');
}

export async function open(url) {
  confineTo(new URL(url));
  DBOS.setConfig({ name: 'bench', systemDatabaseUrl: url, enableOTLP: false, logLevel: 'error' });
  // With no key, there is no Conductor.
  await DBOS.launch();
}

export async function start(number) {
  const id = `run-${number}`;
  void DBOS.withNextWorkflowID(id, workflow).then(() => tell({ id, status: 'completed' }));
  return id;
}

export async function assertRecorded(runs) {
  const done = await DBOS.listWorkflows({ status: 'SUCCESS', loadInput: false, loadOutput: false });
  if (done.length !== runs) throw new Error(`DBOS recorded ${done.length} of ${runs} runs.`);
  const steps = await DBOS.listWorkflowSteps(done.at(-1).workflowID);
  if (steps.filter(({ output }) => output).length !== STEPS.length)
    throw new Error('DBOS did not record the output of every step.');
}

export async function close() {
  await DBOS.shutdown();
  return tally.steps;
}

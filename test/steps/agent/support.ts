import { spyModel, spyTool } from '../../support/fakes.js';
import { cli, makeProject } from '../../support/project.js';

export const asks = (...requests) => ({
  text: '',
  requests: requests.map(([tool, args = {}], index) => ({
    id: `r${index}`,
    tool,
    arguments: args,
  })),
});

export const probe = {
  id: 'probe',
  action: 'run_agent',
  agent: 'scout',
  prompt: 'Why is checkout slow?',
  max_tokens: 100,
  budget_share: 1,
  outputs: ['summary'],
};

export const scout = { description: 'Looks', instructions: 'Read the logs.', tools: ['logs'] };

/**
 * An app whose skill `dig` runs the agent `scout`. `turns` are the model's answers in order, or a
 * function of its request. A turn reserves $0.10 and costs as much, unless it reports other usage.
 */
export async function withAgent(options = {}) {
  const { turns = [], step, agent, skill, logs: logOptions, ports, files, ...rest } = options;
  const project = makeProject({
    skills: { dig: { steps: [{ ...probe, ...step }], ...skill } },
    files: { 'skills/_agents/scout.yaml': { ...scout, ...agent }, ...files },
    ...rest,
  });
  const { models, requests } = spyModel(Array.isArray(turns) ? (_, n) => turns[n - 1] : turns);
  const [logs, payroll] = [spyTool('logs', logOptions), spyTool('payroll')];
  const wipe = spyTool('wipe', { effect: 'write' });
  const open = () => project.open({ models, tools: [logs, payroll, wipe], ...ports });
  const app = await open();
  const audit = async (run) => (await app.audit.show(run.id, cli('UADMIN1'))).steps;
  return { app, open, project, requests, logs, payroll, wipe, audit };
}

/** What the model was told in answer to its latest requests. */
export const told = (request) => request.rounds.at(-1).replies;

export const trail = (steps) => steps.map(({ key, tool, result }) => [key, tool, result.status]);

import { Type } from 'typebox';
import { systemClock } from '../../src/core/system.js';
import { defineTool } from '../../src/core/tool.js';

/** A tool that remembers its calls. `answer` gets the input, the context and the call's number. */
export function spyTool(
  name,
  { effect = 'read', answer = (input) => ({ value: input.value ?? null }), ...rest } = {},
) {
  const calls = [];
  const tool = defineTool({
    name,
    description: `The ${name} tool`,
    effect,
    input: Type.Object({
      value: Type.Optional(Type.Unknown()),
      limit: Type.Integer({ default: 1 }),
    }),
    output: Type.Object({ value: Type.Unknown(), extra: Type.Optional(Type.Unknown()) }),
    main: 'value',
    examples: [{ input: {}, output: { value: 'example' } }],
    async run(input, context) {
      calls.push(input.value);
      return answer(input, context, calls.length);
    },
    ...rest,
  });
  return Object.assign(tool, { calls });
}

/** An answer that never comes. */
export const hang = () => new Promise(() => {});

/** A model whose input is free, and whose output costs a tenth of a cent a token. */
export function spyModel(answer?) {
  const requests = [];
  const model = {
    id: 'spy',
    price: async ({ outputTokens }) => outputTokens * 1000,
    async complete(request) {
      requests.push(request);
      const usual = {
        text: 'An answer.',
        ending: 'finished',
        usage: { inputTokens: 5, outputTokens: 100 },
      };
      return { ...usual, ...(await answer?.(request, requests.length)) };
    },
  };
  return { model, requests, models: new Map([['default', model]]) };
}

/** The real clock, but `jump` lets time pass, and `adjust` only resets the time of day. Whatever is asleep is not woken early. */
export function jumpingClock(start = Date.now()) {
  let offset = start - Date.now();
  let passed = 0;
  return {
    ...systemClock,
    now: () => Date.now() + offset + passed,
    monotonic: () => performance.now() + passed,
    jump: (ms) => (passed += ms),
    adjust: (ms) => (offset += ms),
  };
}

export const HOUR = 3_600_000;
export const PAST_THE_LEASE = 60_000;

/** A workspace of full members, unless `people` says otherwise. */
export function fakeDirectory({ people = {}, groups = {} } = {}) {
  const directory = {
    down: false,
    groups,
    async find(name) {
      if (directory.down) throw new Error('Slack is down');
      const id = Object.keys(people).find((key) => people[key].email === name) ?? name;
      return { id, standing: 'member', ...people[id] };
    },
    groupMembers: async (handle) => groups[handle] ?? [],
  };
  return directory;
}

export const allow = (...tools) => ({
  name: 'allow',
  applies_to: tools,
  rules: [{ condition: 'true', action: 'ALLOW', reason: 'Allowed.' }],
});

export const rule = (name, appliesTo, action, condition = 'true', rest = {}) => ({
  name,
  applies_to: [appliesTo],
  rules: [{ condition, action, reason: `Because of ${name}.`, ...rest }],
});

export const statuses = (run) =>
  Object.fromEntries(run.steps.map(({ id, status }) => [id, status]));

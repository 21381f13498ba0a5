import { Type, type TSchema } from 'typebox';
import { defaultLimits, type Limits } from '../../core/limits.js';
import { about, Count, Duration, fields } from './parts.js';

export const timeLimits = [
  'max_execution_time',
  'tool_timeout',
  'model_timeout',
  'retry_time',
  'retry_after',
  'cleanup_retry_time',
  'lookup_time',
  'code_timeout',
  'approval_expiry',
];

export const Dollars = Type.Number({ minimum: 0 });

const meanings: Record<keyof Limits, string> = {
  max_execution_time: 'The time for a run whose skill sets none',
  max_cost_usd: 'The budget of a run whose skill sets none',
  max_api_calls: 'The calls of a run whose skill sets no limit',
  daily_cost_usd: 'The budget of all runs in a day',
  suggestion_cost_usd: 'The budget of the model call behind one suggestion',
  skill_bytes: 'The size of a skill, template, script or policy file',
  skill_steps: 'The steps of a skill',
  yaml_depth: 'The nesting of a skill or policy file',
  yaml_aliases: 'The aliases in a skill or policy file',
  input_bytes: "The size of a run's inputs, a webhook or an API request",
  result_rows: "The rows of a tool's result",
  result_bytes: "The size of a tool's result",
  tool_timeout: 'The time for a tool call',
  model_timeout: 'The time for a model call',
  retry_time: 'How long a call is retried after transient errors',
  retry_after: "The longest wait that a service's Retry-After may ask for",
  lookup_time: 'How long a request or a run waits for Slack to say who holds a role',
  cleanup_retry_time:
    "How long an owed clean-up or a page's resolve is tried again, where that is safe",
  model_tokens: "The length of a model's answer",
  code_timeout: 'The time for a code step',
  code_memory_bytes: 'The memory of a code step',
  for_each_items: 'The items of one for_each',
  parallel_steps: 'The steps of one parallel',
  agent_turns: 'The turns of one agent',
  agent_result_bytes: 'How much an agent reads of one result',
  active_runs: 'The most runs executing at once',
  queued_runs: 'The runs that may wait for a worker',
  trigger_runs_per_minute: 'The most runs a minute that non-critical alerts start for one skill',
  approval_expiry: 'The life of an approval with no expires_in',
  artifact_days: 'How long results and files are kept after their run ends',
};

function limitSchema(name: keyof Limits): TSchema {
  const description = `${meanings[name]}. Default: ${defaultLimits[name]}`;
  if (timeLimits.includes(name)) return about(Duration, `${description}s.`);
  return about(name.endsWith('_usd') ? Dollars : Count, `${description}.`);
}

const names = Object.keys(defaultLimits) as (keyof Limits)[];

export const LimitsSchema = fields(
  Object.fromEntries(names.map((name) => [name, limitSchema(name)])),
);

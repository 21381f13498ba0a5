import { SkillrailError } from './errors.js';
import { count } from './wording.js';

const MB = 1024 * 1024;

/**
 * Keyed like `limits` in the config, so that a refusal can name its setting. Times are in seconds.
 */
export const defaultLimits = {
  max_execution_time: 300,
  max_cost_usd: 1,
  max_api_calls: 100,
  daily_cost_usd: 200,
  suggestion_cost_usd: 0.1,

  skill_bytes: MB,
  skill_steps: 200,
  yaml_depth: 50,
  yaml_aliases: 100,
  input_bytes: MB,

  result_rows: 100_000,
  result_bytes: 32 * MB,
  tool_timeout: 60,
  model_timeout: 180,
  retry_time: 60,
  retry_after: 15 * 60,
  cleanup_retry_time: 24 * 3600,
  lookup_time: 15 * 60,
  model_tokens: 4096,
  code_timeout: 30,
  code_memory_bytes: 256 * MB,

  for_each_items: 1000,
  parallel_steps: 16,
  agent_turns: 25,
  agent_result_bytes: 8000,
  active_runs: 50,
  queued_runs: 10_000,
  trigger_runs_per_minute: 20,
  approval_expiry: 72 * 3600,
  artifact_days: 90,
};

export type Limits = typeof defaultLimits;

/** The standard advice when something is past a limit. */
export function raiseLimit(setting: keyof Limits): string {
  return `Ask for less, or raise limits.${setting} in the config.`;
}

export function assertResultFits(
  bytes: number,
  { result_bytes: most }: Pick<Limits, 'result_bytes'>,
): void {
  if (bytes <= most) return;
  const message = `The result is ${count(bytes, 'byte')}, over the limit of ${count(most, 'byte')}.`;
  // Uncertain, because a write with an oversized response did happen.
  throw new SkillrailError('failed', message, { fix: raiseLimit('result_bytes'), uncertain: true });
}

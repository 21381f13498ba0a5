import { isArtifact } from '../../core/artifact.js';
import { textOrJson } from '../../core/json-text.js';
import type { Limits } from '../../core/limits.js';
import { isSecretVariable } from '../../core/secrets/environment.js';
import type { Secrets } from '../../core/secrets/index.js';
import { runScript, type ScriptArgument } from '../../sandbox/script.js';
import { runArtifacts } from '../artifacts.js';
import type { RunScope, ScriptCall } from '../call.js';
import type { Operation } from '../operation.js';
import { withoutSecrets } from './script-secrets.js';

export interface ScriptDependencies {
  /** The bot's environment. A script gets only the variables that its step names. */
  env: Record<string, string | undefined>;
  secrets: Secrets;
  limits: Limits;
}

export function scriptOperation(
  { env, secrets, limits }: ScriptDependencies,
  run: RunScope,
  key: string,
  call: ScriptCall,
): Operation {
  const { step } = call;
  const artifacts = runArtifacts(run.journal, []);
  const toArgument = async (value: ScriptCall['args'][number]): Promise<ScriptArgument> => {
    if (isArtifact(value)) return { name: value.name, content: await artifacts.load(value) };
    return textOrJson(value);
  };

  return {
    name: 'run_script',
    effect: step.effect,
    arguments: {
      script: step.script,
      args: call.args,
      env: call.env,
      inherit_env: step.inheritEnv,
    },
    counted: true,
    timeLimit: 'tool_timeout',
    async execute(signal, answer) {
      const job = {
        name: step.script,
        files: run.skill.source.files,
        args: await Promise.all(call.args.map(toArgument)),
        env: {
          ...Object.fromEntries(step.inheritEnv.map((name) => [name, env[name]])),
          ...call.env,
          SKILLRAIL_IDEMPOTENCY_KEY: `${run.journal.state.id}/${key}`,
        },
        exitCodes: step.exitCodes,
        maxOutputBytes: limits.result_bytes,
      };
      const shown = secrets.redact(call.env);
      const hidden = [
        ...step.inheritEnv.filter((name) => isSecretVariable(name, env[name] ?? '')),
        ...Object.keys(call.env).filter((name) => shown[name] !== call.env[name]),
      ].flatMap((name) => call.env[name] || env[name] || []);
      return { value: await answer(() => withoutSecrets(hidden, () => runScript(job, signal))) };
    },
  };
}

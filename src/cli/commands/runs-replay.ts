import type { Command } from 'commander';
import type { Difference } from '../../authoring/replay/index.js';
import { exitCode } from '../../terminal/exit-codes.js';
import { print, printJson } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';
import { stepLine } from '../progress.js';

export function addReplay(runs: Command): void {
  runs
    .command('replay')
    .description("run it again from its recorded answers, and show where today's skill differs")
    .argument('<run>')
    .action(async (id: string, _options, command: Command) => {
      const { config } = loadProject(command);
      const { replayRun } = await import('../../authoring/replay/index.js');
      const { run, document } = await replayRun(config, id);
      const { difference, skill_changed: changed } = document;
      if (difference) process.exitCode = exitCode.failed;
      if (wantsJson(command)) return printJson(document);

      const age = changed ? 'has changed since' : 'is as it was';
      print(`Replay of run ${id}. /${run.skill.name} ${age}. Nothing is sent or kept.\n`);
      for (const step of run.steps) print(stepLine({ ...step, durationMs: undefined }));
      print(`\n${difference ? await describe(difference) : 'No difference.'}`);
    });
}

async function describe({ step, call, path, before, after }: Difference): Promise<string> {
  const { changeBetween } = await import('../../authoring/skill-tests/compare.js');
  const place = [
    step === null ? 'in the run as a whole' : `in step "${step}"`,
    call && `call ${call}`,
  ];
  const heading = `First difference, ${place.filter(Boolean).join(', ')} (- then, + now):\n${path}`;
  return changeBetween(heading, before ?? undefined, after ?? undefined);
}

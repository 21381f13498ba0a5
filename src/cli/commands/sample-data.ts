import type { Command } from 'commander';
import { SkillrailError } from '../../core/errors.js';
import { zonedDate } from '../../core/time.js';
import { displayPath, print, printJson } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';

export function addSampleData(program: Command): void {
  program
    .command('sample-data')
    .description(
      'fill the SQLite databases marked "sample: true" with made-up data that ends today',
    )
    .action(async (_options, command: Command) => {
      const { config } = loadProject(command);
      const { sampleFiles, writeSampleData } =
        await import('../../authoring/playground/sample-data.js');
      const samples = sampleFiles(config);
      if (samples.length === 0) {
        throw new SkillrailError(
          'not_configured',
          'No SQLite database in the config is marked "sample: true".',
          {
            fix: 'Add one, such as: demo: { url: "sqlite:./data/sample.db", sample: true }',
          },
        );
      }
      const json = wantsJson(command);
      for (const file of samples) {
        writeSampleData(file, zonedDate(Date.now(), config.timezone));
        if (!json) print(`Wrote sample data to ${displayPath(file)}`);
      }
      if (json) printJson({ files: samples });
    });
}

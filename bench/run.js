import { mkdirSync, readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { basename, resolve } from 'node:path';
import { Argument, InvalidArgumentError, program } from 'commander';
import { apart } from './support/apart.js';

const folder = new URL('measures/', import.meta.url);
const all = readdirSync(folder).map((file) => basename(file, '.js'));

function parseRounds(text) {
  if (/^[1-9]\d*$/.test(text)) return text;
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

program
  .name('npm run bench --')
  .addArgument(new Argument('[measures...]', 'all of them by default').choices(all))
  .option('--profile <folder>', 'save processor profiles there, and say where the time went')
  .option('--statements', 'with the measure "statements", list them by count')
  .option('--rounds <count>', 'how many rounds the contestants take turns for', parseRounds)
  .action(async (chosen, { profile, statements, rounds }) => {
    if (rounds) process.env.BENCH_ROUNDS = rounds;
    if (statements) process.env.BENCH_STATEMENTS = '1';
    if (profile) {
      mkdirSync(profile, { recursive: true });
      process.env.BENCH_PROFILE = resolve(profile);
    }
    console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}`);
    for (const name of chosen.length > 0 ? chosen : all) {
      const measure = new URL(`${name}.js`, folder);
      // In this process, because installing needs the environment that a measure is denied.
      (await import(measure)).install?.();
      console.log(`\n${name} (load average ${loadavg()[0].toFixed(1)})`);
      for (const { what, figure, target, met } of await apart(measure)) {
        const verdict = target ? `  [${met ? 'met' : 'MISSED'}: ${target}]` : '';
        console.log(`  ${what}: ${figure}${verdict}`);
      }
    }
  });

await program.parseAsync();

#!/usr/bin/env node
import { runCli } from './program.js';

// A reader that has seen enough, such as `head`, is no reason to stop a run halfway.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

process.exitCode = await runCli(process.argv.slice(2));

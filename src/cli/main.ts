#!/usr/bin/env node
import { runCli } from './program.js';
import { surviveOutputErrors } from './streams.js';

surviveOutputErrors();
process.exitCode = await runCli(process.argv.slice(2));

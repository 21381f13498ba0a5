import type { CodeJob } from './code-job.js';
import { serve } from './serve.js';

serve<CodeJob, string>(async (job) =>
  job.language === 'python'
    ? (await import('./python/run.js')).runPython(job)
    : (await import('./javascript/run.js')).runJavaScript(job),
);

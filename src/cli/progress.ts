import { clearLine, cursorTo } from 'node:readline';
import type { App } from '../app/app.js';
import { formatDuration } from '../core/duration.js';
import type { RunId } from '../core/run.js';
import { tally } from '../engine/loop/progress.js';
import { describeDelay } from '../service/run-document.js';
import type { StepView } from '../service/run-view.js';
import { printable, say } from '../terminal/output.js';

const REFRESH_MS = 80;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

const marks: Record<StepView['status'], string> = {
  pending: '·',
  running: '…',
  waiting: '⧗',
  done: '✓',
  skipped: '–',
  not_reached: '·',
  failed: '✗',
};

export function stepLine(step: StepView): string {
  const { status, description, id, fact, items, origin, durationMs } = step;
  const notes = [
    status === 'skipped' && 'skipped',
    origin === 'fallback' && 'written without a model',
    fact ?? (items && tally(items)),
    origin === 'sample' && 'sample data',
    durationMs !== undefined && formatDuration(durationMs),
  ].filter(Boolean);
  return `${marks[status]} ${description || id}${notes.length > 0 ? `  (${notes.join(', ')})` : ''}`;
}

/** Prints each finished step and each new wait. On a terminal, also shows a spinner. */
export function showProgress(app: App, id: RunId): { stop(): Promise<void> } {
  const { stderr } = process;
  const printed = new Set<string>();
  let frame = 0;

  const draw = async (isLast = false): Promise<void> => {
    const { steps, delays, owed } = await app.runs.view(id);
    if (stderr.isTTY) clearLine(stderr, 0);
    for (const step of steps) {
      if (printed.has(step.id) || !['done', 'skipped', 'failed'].includes(step.status)) continue;
      // An owed clean-up may still succeed before this command ends.
      if (!isLast && owed.some((cleanup) => cleanup.step === step.id)) continue;
      printed.add(step.id);
      say(stepLine(step));
    }
    for (const line of delays.map((delay) => `Waiting: ${describeDelay(delay)}.`)) {
      if (!printed.has(line)) say(`${marks.waiting} ${line}`);
      printed.add(line);
    }
    const running = steps
      .filter(({ status }) => status === 'running')
      .map((step) => step.description || step.id);
    if (!stderr.isTTY || running.length === 0) return;
    const line = `${SPINNER[frame++ % SPINNER.length]} ${running.join(', ')}`.replace(/\s+/g, ' ');
    // Half the width, so that double-width characters cannot wrap the line.
    stderr.write(printable(line.slice(0, stderr.columns / 2)));
    cursorTo(stderr, 0);
  };

  let drawing = draw();
  const timer = setInterval(
    () => void (drawing = drawing.then(() => draw())),
    stderr.isTTY ? REFRESH_MS : REFRESH_MS * 5,
  );
  return {
    stop() {
      clearInterval(timer);
      return drawing.then(() => draw(true));
    },
  };
}

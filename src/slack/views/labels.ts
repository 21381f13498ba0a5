import { legendOf } from '../../core/marks/show.js';
import type { RunView } from '../../service/run-view.js';
import { noteOnFile } from '../../service/shown.js';
import type { File } from './preview.js';

export const originLabels = { sample: 'sample data', fallback: 'written without a model' };

/** The run's warnings (dry run, sample data, no model), except any that `text` already has. */
export function labelsOf(run: RunView, text = ''): string | undefined {
  const labels = run.labels
    .map((origin) => originLabels[origin])
    .filter((label) => label === originLabels.sample || !text.toLowerCase().includes(label));
  if (run.dryRun) labels.unshift('dry run, nothing was changed');
  const sentence = labels.join(' · ');
  return sentence ? `⚠️ ${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}` : undefined;
}

/** Puts the run's labels above the file's comment. "Without a model" does not apply to images. */
export function labelled(file: File, run: RunView): File {
  const isImage =
    typeof file.content !== 'function' && file.content.media_type.startsWith('image/');
  const labels = run.labels.filter((origin) => origin !== 'fallback' || !isImage);
  const note = typeof file.content !== 'function' && noteOnFile(run, file.content.artifact);
  const notes = note && !file.comment?.includes(note) ? [note, legendOf(note)] : [];
  const lines = [labelsOf({ ...run, labels }, file.comment), file.comment, ...notes];
  return { ...file, comment: lines.filter(Boolean).join('\n') || undefined };
}

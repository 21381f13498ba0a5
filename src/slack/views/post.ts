import { legendOf } from '../../core/marks/show.js';
import type { Post } from '../../core/ports.js';
import type { RunView } from '../../service/run-view.js';
import { labelled, labelsOf } from './labels.js';
import { previewMarkdown, previewWords, type File } from './preview.js';
import { sourcesButtons } from './sources.js';
import { buttons, clip, message, paragraph, smallPrint, span, type Message } from './text.js';

/** A skill's own message, and the file that holds all of it when it is too long. */
export function postMessage(
  post: Post,
  run: RunView,
  key: string,
): { message: Message; overflow?: File } {
  const { blocks, file } = previewMarkdown(post.text, 'message.md');
  // A label in the text counts only if the text is shown whole.
  const labels = labelsOf(run, file ? '' : post.text);
  if (blocks.length === 0) blocks.push(paragraph(span('(empty)')));
  // The text's own legend is its last line, which a preview leaves out.
  const legend = file && legendOf(blocks);
  if (legend) blocks.push(smallPrint(legend));
  if (labels) blocks.push(smallPrint(labels));
  const words = previewWords(post.text);
  const sources = sourcesButtons(run, key, post);
  if (sources.length > 0) blocks.push(buttons(...sources));
  return {
    message: message(labels ? `${clip(words, 2000)}\n${labels}` : words, blocks),
    ...(file && { overflow: labelled(file, run) }),
  };
}

export function postedFile(post: Post, content: NonNullable<Post['file']>, run: RunView): File {
  const comment = clip(previewWords(post.text), 2000);
  return labelled({ name: content.name, title: post.title, comment, content }, run);
}

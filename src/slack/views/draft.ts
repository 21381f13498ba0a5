import type { JsonObject } from '../../core/json.js';
import type { ReviewRound } from '../../core/request.js';
import type { RequestView } from '../../service/run-view.js';
import { shownArguments } from '../../service/shown.js';
import { previewMarkdown, type Preview } from './preview.js';

/** Tools whose `text` is Markdown for people. Other tools' `text` is shown as an argument. */
const PROSE = ['slack_send_message', 'render', 'ai_generate', 'ai_analyze', 'ai_review'];

export interface DraftPreview extends Preview {
  /** The arguments beside the text, such as a post's channel. */
  rest: JsonObject;
}

/** Previews the draft's text as it would be posted. Undefined if it has no text. */
export function previewDraft(request: RequestView): DraftPreview | undefined {
  const { id, kind, tool } = request;
  const { text, ...rest } = shownArguments(request);
  if (kind !== 'review' || !PROSE.includes(tool) || typeof text !== 'string') return undefined;
  const preview = previewMarkdown(text, `draft-${id}.md`);
  return preview.blocks.length > 0 ? { ...preview, rest } : undefined;
}

export function revisionsLine({ revisionsLeft }: ReviewRound): string {
  if (revisionsLeft === 0) return 'None can be made. Send it or discard it.';
  return `${revisionsLeft} left. Click Revise, or reply in this draft's thread.`;
}

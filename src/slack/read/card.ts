import type { JsonObject } from '../../core/json.js';
import { readBlocks } from './blocks.js';
import { objectOf, objectsOf, textOf } from './loose.js';
import { fromMrkdwn, named, type Piece } from './mrkdwn.js';

/** A Slack message, with its layout reduced to what tells one alert from another. */
export interface Card {
  /** The sender chooses this name, so it hints at a format and proves nothing. */
  senderName: string;
  /** Candidate titles, likeliest first. Never a description. */
  headings: string[];
  /** The headings' link targets. */
  links: string[];
  /** The colours of the attachments' side bars. */
  colours: string[];
  hasAttachments: boolean;
  pieces: Piece[];
  lines: string[];
}

export function toCard(message: JsonObject): Card {
  const text = fromMrkdwn(textOf(message.text));
  const blocks = readBlocks(message.blocks);
  const attachments = objectsOf(message.attachments)
    .filter((attachment) => !isPreview(attachment))
    .map(readAttachment);

  const heads = [...blocks.slice(0, 1), text, ...attachments.flatMap(({ heads }) => heads)];
  const pieces = [
    ...(repeats(text, blocks) ? [] : [text]),
    ...blocks,
    ...attachments.flatMap(({ pieces }) => pieces),
  ];
  return {
    senderName: `${textOf(message.username)} ${textOf(objectOf(message.bot_profile).name)}`,
    headings: heads.flatMap(({ lines }) => lines.slice(0, 1)),
    links: heads.flatMap(({ links }) => links),
    colours: objectsOf(message.attachments).flatMap((one) =>
      isPreview(one) ? [] : textOf(one.color),
    ),
    hasAttachments: attachments.length > 0,
    pieces,
    lines: pieces.flatMap(({ lines }) => lines),
  };
}

/** Whether the attachment is a link preview that Slack added. */
export function isPreview(attachment: JsonObject): boolean {
  const { from_url, original_url, is_app_unfurl, is_msg_unfurl } = attachment;
  return Boolean(from_url || original_url || is_app_unfurl || is_msg_unfurl);
}

export function firstMatch(texts: string[], pattern: RegExp): (string | undefined)[] {
  for (const text of texts) {
    const match = pattern.exec(text);
    if (match) return match;
  }
  return [];
}

function readAttachment(attachment: JsonObject): { heads: Piece[]; pieces: Piece[] } {
  const part = (key: string): Piece => fromMrkdwn(textOf(attachment[key]));
  const [pretext, title, fallback] = [part('pretext'), part('title'), part('fallback')];
  if (typeof attachment.title_link === 'string') title.links.unshift(attachment.title_link);
  const body = [part('text'), ...readBlocks(attachment.blocks)].filter(hasWords);
  const fields = objectsOf(attachment.fields).map((field) =>
    named(fromMrkdwn(textOf(field.title)).lines.join(' '), fromMrkdwn(textOf(field.value))),
  );

  const shown = [pretext, part('author_name'), title, ...body, ...fields, part('footer')];
  const fallbackAddsText =
    fallback.lines[0] !== '[no preview available]' && !repeats(fallback, shown);
  return {
    heads: [title, pretext, ...(hasWords(title) ? [] : body.slice(0, 1)), fallback],
    pieces: fallbackAddsText ? [...shown, fallback] : shown,
  };
}

function hasWords(piece: Piece): boolean {
  return piece.lines.length > 0;
}

/** Whether a notification's text only repeats the message, ignoring a trailing link. */
function repeats(summary: Piece, pieces: Piece[]): boolean {
  const shown = new Set(pieces.flatMap(({ lines }) => lines));
  return summary.lines.every((line) => shown.has(withoutLink(line).replace(/^• /, '')));
}

export function withoutLink(line: string): string {
  return line.replace(/ \| https?:\/\/\S*$/, '');
}

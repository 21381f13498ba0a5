import type { Button, KnownBlock, MrkdwnElement, SectionBlock } from '@slack/types';
import type { Skill } from '../../../catalog/skill.js';
import type { Actor } from '../../../core/people.js';
import { plain, smallPrint, paragraph, span } from '../text.js';

/** A part of App Home that a feature draws. */
export interface HomeSection {
  /** Above everything else, or under "For admins", where it is drawn for admins alone. */
  place: 'top' | 'admin';
  /** Shown to admins, beside Refresh. */
  adminButton?: Button;
  /** If `draw` throws, the section shows the error and the rest of the page still renders. */
  draw(viewer: { actor: Actor; isAdmin: boolean; skills: Skill[] }): Promise<KnownBlock[]>;
}

/** The data for one part of the page, or why it could not be loaded. */
export type Part<T> = { value: T } | { problem: string };

export function partBlocks<T>(part: Part<T>, draw: (value: T) => KnownBlock[]): KnownBlock[] {
  return 'value' in part
    ? draw(part.value)
    : [smallPrint(`⚠️ This could not be loaded. ${part.problem}`)];
}

export function heading(title: string): KnownBlock {
  return { type: 'header', text: plain(title, 150) };
}

/** Only a section can have a button beside it. `markup` must hold no unescaped user text. */
export function row(markup: string, accessory?: Button): SectionBlock {
  return { type: 'section', text: mrkdwn(markup), ...(accessory && { accessory }) };
}

/** A row's small print: user text, which stays plain, then markup such as a time. */
export function caption(words: string, markup: string): KnownBlock {
  return { type: 'context', elements: [plain(words, 500), mrkdwn(markup)] };
}

/** A time as markup, in its reader's own zone. */
export function when(epochMs: number): string {
  const fallback = new Date(epochMs).toUTCString();
  return `<!date^${Math.floor(epochMs / 1000)}^{date_short_pretty} at {time}|${fallback}>`;
}

export function confirmed(button: Button, title: string, text: string, yes: string): Button {
  const confirm = {
    title: plain(title, 100),
    text: plain(text, 300),
    confirm: plain(yes, 30),
    deny: plain('Back', 30),
  };
  return { ...button, confirm };
}

function mrkdwn(text: string): MrkdwnElement {
  return { type: 'mrkdwn', text, verbatim: true };
}

/** A bold title, and its lines or "None." */
export function topic(title: string, lines: string[]): KnownBlock {
  return paragraph(span(title, { bold: true }), span(`\n${lines.join('\n') || 'None.'}`));
}

import { shorten, singleLine } from '../../core/text.js';
import { CATEGORIES, SEVERITIES, type Finding } from '../scanners/finding.js';
import { escapeTildes } from './tildes.js';

/** GitHub refuses more than 65,536 characters. */
const MAX_TEXT_LENGTH = 60_000;
const ZERO_WIDTH_SPACE = '\u200b';

interface Review {
  summary?: string;
  notes: string[];
  coverage?: number;
  /** The findings posted as line comments. The rest are in `inBody`. */
  onLines: Finding[];
  inBody: Finding[];
  text?: string;
}

/** Sorts known pitfalls first, then by category and severity. Uncategorised findings come last. */
export function inReviewOrder(findings: Finding[]): Finding[] {
  const rank = ({ category, severity }: Finding): number =>
    (category ? CATEGORIES.indexOf(category) : CATEGORIES.length) * SEVERITIES.length +
    SEVERITIES.indexOf(severity);
  return findings.toSorted((a, b) => Number(!a.pitfall) - Number(!b.pitfall) || rank(a) - rank(b));
}

/** Key parts come first, to survive truncation. Free text is last, so it can hide nothing. */
export function reviewBody(marker: string, review: Review): string {
  const { summary, notes, coverage, onLines, inBody, text } = review;
  const parts = [
    `${marker}\n## Skillrail review`,
    ...notes.map((note) => `> **Note:** ${oneLine(note)}`),
    summary && `**Summary:** ${oneLine(summary)}`,
    coverage !== undefined && `**Coverage:** ${coverage > 0 ? '+' : ''}${coverage} points`,
    onLines.length > 0 && `**Line comments:** ${onLines.length}`,
    inBody.map((finding) => `- ${describe(finding, placeOf(finding))}`).join('\n'),
    text && neutralise(text),
  ];
  return truncate(parts.filter(Boolean).join('\n\n'));
}

export function lineComment(finding: Finding): string {
  return truncate(describe(finding));
}

function describe(finding: Finding, place = ''): string {
  const { severity, category, rule, message, suggestion, pitfall } = finding;
  const known = pitfall && `pitfall of ${pitfall}`;
  const about = oneLine([known, category, rule, place].filter(Boolean).join(', '));
  const advice = suggestion ? ` **Suggestion:** ${oneLine(suggestion)}` : '';
  return `**${severity}**${about && ` (${about.replaceAll(/[\\`*_[~]/g, '\\$&')})`}: ${oneLine(message)}${advice}`;
}

function placeOf({ path = '', line }: Finding): string {
  return path && line ? `${path}:${line}` : path;
}

function oneLine(text: string): string {
  return singleLine(neutralise(text));
}

/**
 * Disables mentions, entities, HTML (including our markers), images and disguised links with a
 * zero-width space. A backslash would not stop a mention, and would show inside code.
 */
function neutralise(text: string): string {
  return text.replaceAll(
    /@|&(?=#|\w+;)|<(?=[a-z!/?])|!(?=\[)|\](?=[(:])/gi,
    `$&${ZERO_WIDTH_SPACE}`,
  );
}

function truncate(text: string): string {
  const note = "\n\n_Cut here to fit GitHub's limit. The run's record has the rest._";
  // Shorten before escaping to limit lexing, and again after, because escaping adds backslashes.
  return shorten(escapeTildes(shorten(text, MAX_TEXT_LENGTH + 1)), MAX_TEXT_LENGTH, note);
}

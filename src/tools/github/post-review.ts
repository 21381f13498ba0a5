import { Type, type Static } from 'typebox';
import type { ToolContext } from '../../core/tool.js';
import { HttpError, path, type Reply } from '../http/index.js';
import { searchWithRetries } from '../jobs/wait.js';
import { linesShown } from '../scanners/diff.js';
import { Finding } from '../scanners/finding.js';
import { correlationId } from '../shared/call-id.js';
import { NullableString } from '../shared/schemas.js';
import { connector } from './connector.js';
import { readPull, type PullFile } from './pull.js';
import { chooseRepository, OptionalRepository, PullNumber } from './repository.js';

const MAX_LINE_COMMENTS = 50;

const Posted = Type.Object({
  id: Type.Integer(),
  html_url: Type.String(),
  body: Type.Optional(NullableString),
});
const Receipt = Type.Object({ review_url: Type.String(), review_id: Type.Integer() });

export const postReview = connector.tool({
  name: 'github_post_review',
  description:
    'Posts one review, which neither approves nor blocks. Critical and Major findings on lines of the diff become line comments.',
  effect: 'write',
  input: Type.Object({
    repository: OptionalRepository,
    pr_number: PullNumber,
    comments: Type.Union([Type.Array(Finding), Type.String()], {
      default: [],
      description: 'Findings, or Markdown for the body.',
    }),
    security_issues: Type.Array(Finding, { default: [], description: 'From semgrep_scan.' }),
    quality_issues: Type.Array(Finding, { default: [], description: 'From eslint_check.' }),
    coverage: Type.Optional(
      Type.Number({ description: "coverage_check's coverage_delta. Null leaves it out." }),
    ),
    summary: Type.Optional(Type.String({ description: 'One paragraph, above the findings.' })),
    notes: Type.Array(Type.String(), {
      default: [],
      description: 'Shown first: what was not checked, for example.',
    }),
    commit: Type.Optional(
      Type.String({
        description:
          'The head_sha that was reviewed. If there is a newer one, the review says so and has no line comments.',
      }),
    ),
  }),
  output: Receipt,
  main: 'review_url',
  examples: [
    {
      input: {
        repository: 'acme/checkout',
        pr_number: 42,
        comments: [
          {
            severity: 'Major',
            path: 'src/cart.js',
            line: 7,
            message: 'This call has no time limit.',
          },
        ],
        security_issues: [],
        quality_issues: [],
        notes: [],
      },
      output: {
        review_url: 'https://github.example.com/acme/checkout/pull/42#pullrequestreview-80',
        review_id: 80,
      },
    },
  ],
  prose: () => ({
    marked: ['summary', 'notes', 'comments', 'comments.message', 'comments.suggestion'],
    legend: 'summary',
  }),
  async run(input, connection) {
    // Imported lazily, because it loads the Markdown lexer.
    const { inReviewOrder, lineComment, reviewBody } = await import('./review-text.js');
    const { http, settings } = connection;
    const { pr_number, comments, summary, coverage } = input;
    const repository = chooseRepository(input, settings);
    const { head, files } = await readPull(http, repository, pr_number);
    const { commit = head.sha } = input;
    const isCurrent = commit === head.sha;
    const notes = isCurrent
      ? input.notes
      : [
          `This is a review of ${commit.slice(0, 7)}. The pull request has changed since.`,
          ...input.notes,
        ];
    const [text, given] = typeof comments === 'string' ? [comments, []] : [undefined, comments];
    const findings = inReviewOrder([...given, ...input.security_issues, ...input.quality_issues]);

    const post = (onLines: Finding[]): Promise<Reply> => {
      const inBody = findings.filter((finding) => !onLines.includes(finding));
      return http.write({
        path: path`/repos/${repository}/pulls/${pr_number}/reviews`,
        json: {
          commit_id: head.sha,
          event: 'COMMENT',
          body: reviewBody(markerOf(connection), {
            summary,
            notes,
            coverage,
            onLines,
            inBody,
            text,
          }),
          comments: onLines.map((finding) => ({
            path: finding.path,
            line: finding.line,
            side: 'RIGHT',
            body: lineComment(finding),
          })),
        },
      });
    };
    const onLines = isCurrent ? forLines(findings, files) : [];
    const reply = await post(onLines).catch((error: unknown) => {
      // GitHub refuses the whole review for one line that it cannot place, and does not say which.
      if (error instanceof HttpError && error.status === 422 && onLines.length > 0) return post([]);
      throw error;
    });
    return receiptOf(reply.json(Posted));
  },
  recover(input, connection) {
    const repository = chooseRepository(input, connection.settings);
    const request = {
      path: path`/repos/${repository}/pulls/${input.pr_number}/reviews`,
      query: { per_page: 100 },
    };
    const marker = markerOf(connection);
    return searchWithRetries(async () => {
      for await (const page of connection.http.pages(request)) {
        const review = page.json(Type.Array(Posted)).find(({ body }) => body?.startsWith(marker));
        if (review) return receiptOf(review);
      }
      return undefined;
    }, connection);
  },
  fact: () => 'posted',
});

function forLines(findings: Finding[], files: PullFile[]): Finding[] {
  const shown = new Map(files.map(({ filename, patch = '' }) => [filename, linesShown(patch)]));
  return findings
    .filter(
      ({ severity, path: name = '', line = 0 }) =>
        severity !== 'Minor' && shown.get(name)?.has(line),
    )
    .slice(0, MAX_LINE_COMMENTS);
}

function markerOf(context: ToolContext): string {
  return `<!-- ${correlationId(context)} -->`;
}

function receiptOf({ id, html_url }: Static<typeof Posted>): Static<typeof Receipt> {
  return { review_url: html_url, review_id: id };
}

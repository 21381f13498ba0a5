import { warning, type Diagnosis } from '../../core/probe.js';
import { listOf } from '../../core/wording.js';

/** Each repository permission, and the tools that cannot work without it. */
const NEEDED = [
  ['contents', 'read', ['github_get_file', 'github_compare', 'github_get_pr', 'github_get_checks']],
  ['pull_requests', 'read', ['github_get_pr']],
  ['pull_requests', 'write', ['github_post_review']],
  ['checks', 'read', ['github_get_checks']],
  ['statuses', 'read', ['github_get_checks']],
  ['deployments', 'read', ['github_list_deployments']],
  ['actions', 'read', ['github_get_checks']],
  ['actions', 'write', ['github_dispatch_workflow']],
] as const;

const NO_CHECKS = 'A fine-grained token cannot read checks';
const OTHER_KIND = 'In connectors.github, use a GitHub App or a classic token.';

/** Names the missing permission, from the headers of a 403. */
export function permissionFix(headers: Headers, detail: string): string | undefined {
  const wanted = headers.get('x-accepted-github-permissions');
  if (!wanted) return undefined;
  return wanted.startsWith('checks=') && detail.includes('personal access token')
    ? `${NO_CHECKS}. ${OTHER_KIND}`
    : `Give the credentials in connectors.github the permission ${wanted}.`;
}

/** For `doctor`: warns of tools that an installation lacks the permissions for. */
export function checkApp(granted: Record<string, string>): Diagnosis[] {
  const lacking = NEEDED.filter(([name, level]) => ![level, 'write'].includes(granted[name] ?? ''));
  if (lacking.length === 0) return [];
  const tools = [...new Set(lacking.flatMap(([, , tools]) => tools))];
  const highest = new Map(lacking.map(([name, level]) => [name, `${name}=${level}`]));
  return [
    warning(
      `The app's installation lacks ${listOf([...highest.values()])}, so ${listOf(tools)} will fail.`,
      "If a skill needs that, add it under the app's Permissions, and have the account's owner accept the change.",
    ),
  ];
}

/** For `doctor`: warns of limits of the token's kind or scopes. Only classic tokens list scopes. */
export function checkToken(token: string, headers: Headers): Diagnosis[] {
  if (token.startsWith('github_pat_'))
    return [
      warning(
        `${NO_CHECKS}, so github_get_checks sees only GitHub Actions and commit statuses in private repositories.`,
        OTHER_KIND,
      ),
    ];
  if (token.startsWith('ghs_')) {
    const fix = "Give the app's app_id and private_key instead, and its tokens are renewed.";
    return [warning("The token is an app's, and expires within an hour.", fix)];
  }
  const scopes = headers.get('x-oauth-scopes')?.split(/,\s*/);
  if (!scopes || scopes.includes('repo')) return [];
  const fix = "Add the scope in the token's settings on GitHub.";
  return [warning('The token lacks the scope repo, so it cannot read private repositories.', fix)];
}

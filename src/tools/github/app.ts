import { Type, type Static } from 'typebox';
import { HOUR_MS } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import {
  HttpError,
  path,
  secret,
  type HttpClient,
  type SignIn,
  type SignInContext,
} from '../http/index.js';
import { readPrivateKey } from './private-key.js';

export const AppSettings = Type.Object({
  app_id: Type.Optional(
    Type.Union([Type.Integer({ minimum: 1 }), Type.String({ minLength: 1 })], {
      description: "A GitHub App's id or client id.",
    }),
  ),
  private_key: Type.Optional(secret("The text of the app's .pem file.")),
  installation_id: Type.Optional(
    Type.Union([Type.Integer({ minimum: 1 }), Type.String({ minLength: 1 })], {
      description: "By default, each repository's own installation is looked up.",
    }),
  ),
});

export interface App {
  app_id: number | string;
  private_key: string;
  installation_id?: number | string;
}

const Installation = Type.Object({ id: Type.Integer() });

const InstallationToken = Type.Object({
  token: Type.String({ minLength: 1 }),
  permissions: Type.Optional(Type.Record(Type.String(), Type.String())),
});

/** Returns the app's settings, or undefined if they are incomplete. */
export function appOf(settings: Static<typeof AppSettings>): App | undefined {
  const { app_id, private_key, installation_id } = settings;
  return app_id && private_key ? { app_id, private_key, installation_id } : undefined;
}

/** Signs in with installation tokens. An app has one installation for each account that uses it. */
export function signInAsApp(app: App): SignIn {
  return {
    scopeOf: (path) => (app.installation_id ? '' : repositoryIn(path)),
    issue: async (issuer, repository) => ({
      value: (await requestInstallationToken(app, issuer, repository)).token,
      lifetimeMs: HOUR_MS,
    }),
  };
}

/** Requests an installation token for the repository, with its permissions. */
export async function requestInstallationToken(
  app: App,
  { httpAs, clock }: SignInContext,
  repository: string,
): Promise<Static<typeof InstallationToken>> {
  const http = httpAs(await appToken(app, clock.now()));
  let { installation_id: id } = app;
  try {
    id ??= await findInstallation(http, repository);
    const request = { method: 'POST', path: path`/app/installations/${id}/access_tokens` } as const;
    return (await http.read(request)).json(InstallationToken);
  } catch (error) {
    const found = error instanceof HttpError && diagnose(error, app, id, repository);
    if (!found) throw error;
    // Not `not_found`, which a tool could mistake for a missing file or commit.
    throw new SkillrailError('failed', found.message, { fix: found.fix });
  }
}

function repositoryIn(path: string): string {
  return /^\/repos\/([^/]+\/[^/]+)/.exec(path)?.[1] ?? '';
}

/** With no repository, as in `doctor`, any installation will do. */
async function findInstallation(http: HttpClient, repository: string): Promise<number> {
  if (repository) {
    const request = { path: path`/repos/${repository.split('/')}/installation`, fresh: true };
    return (await http.read(request)).json(Installation).id;
  }
  const reply = await http.read({ path: path`/app/installations`, fresh: true });
  const [first] = reply.json(Type.Array(Installation));
  if (first) return first.id;
  throw new SkillrailError('failed', 'The GitHub App is not installed anywhere.', {
    fix: "Choose Install App in the app's settings on GitHub.",
  });
}

/** Works out which setting caused a failed sign-in. */
function diagnose(
  { status, detail, message }: HttpError,
  { app_id }: App,
  installation: App['installation_id'],
  repository: string,
): { message: string; fix: string } | undefined {
  if (status === 401 && /\('(exp|iat)'\)/.test(detail))
    return { message, fix: "This machine's clock differs from GitHub's. Synchronise it." };
  if (/integration not found|\('iss'\)/i.test(detail)) {
    const fix = "Set app_id in connectors.github to the App ID on the app's settings page.";
    return { message: `GitHub knows no app ${app_id}.`, fix };
  }
  if (status === 401) {
    const fix = `Check that private_key in connectors.github is a current key of the app ${app_id}.`;
    return { message, fix };
  }
  if (status !== 404) return undefined;
  if (installation) {
    const fix = 'Correct installation_id in connectors.github, or remove it to have it looked up.';
    return { message: `The GitHub App has no installation ${installation}.`, fix };
  }
  if (!repository) return undefined;
  const fix = "Check the repository's name, and add it to the app's installation.";
  return { message: `The GitHub App is not installed on ${repository}.`, fix };
}

/** GitHub rejects an `iat` in its future, and an `exp` over ten minutes away. */
async function appToken({ app_id, private_key }: App, now: number): Promise<string> {
  const { SignJWT } = await import('jose');
  const seconds = Math.floor(now / 1000);
  return new SignJWT({ iss: String(app_id).trim(), iat: seconds - 60, exp: seconds + 540 })
    .setProtectedHeader({ alg: 'RS256', typ: 'JWT' })
    .sign(readPrivateKey(private_key));
}

import type { Json } from '../../core/json.js';
import type { SignIn } from './tokens.js';

/** How to reach and authenticate to one service, and how to read its errors. */
export interface Service {
  /** The display name, such as "Prometheus". */
  title: string;
  baseUrl: string;
  /** Headers that are secret. */
  credentials?: Record<string, string | undefined>;
  /** In place of `credentials`, for a service that issues short-lived bearer tokens. */
  signIn?: SignIn;
  headers?: Record<string, string | undefined>;
  /** The only certificate authority to trust, in PEM. */
  ca?: string;
  /** Finds the cause in an error's JSON body, when it is not under `message`, `error` or `errors`. */
  errorDetail?(body: Json): string | undefined;
  /** Names the missing permission, if the headers of a 403 report it. */
  permissionFix?(headers: Headers, detail: string): string | undefined;
  /** Reads the wait time from a service that reports rate limits without `Retry-After`. */
  rateLimitMs?(reply: { status: number; headers: Headers }, now: number): number | undefined;
}

export function basic(username: string, password: string): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

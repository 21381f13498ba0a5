import type { Expression } from '../language/index.js';

export interface Policy {
  name: string;
  description?: string;
  /** Tools and actions, with `database_write` spelled out. May hold `*`. */
  appliesTo: string[];
  /** Denies its tools to anyone who holds none of these. */
  requiresRole?: string[];
  rules: Rule[];
}

export interface Rule {
  condition: Expression;
  action: 'ALLOW' | 'DENY' | 'REQUIRE_APPROVAL' | 'DELAY';
  reason: string;
  approverRole: string;
  quorum: number;
  expiresInMs?: number;
  /** How long a `DELAY` may hold one call. */
  maxDelayMs?: number;
}

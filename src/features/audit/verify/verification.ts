export interface VerifyOptions {
  /** A head that an earlier verification gave. The log must still hold it. */
  head?: string;
}

export interface Finding {
  kind: 'chain' | 'removed' | 'signature' | 'content' | 'index' | 'head';
  /** The run's id, `system`, or the name of a table. */
  subject: string;
  message: string;
}

/** The fields are public JSON. */
export interface Verification {
  ok: boolean;
  /** `seq:hash` of the system stream. Null for an empty log. */
  head: string | null;
  events: number;
  runs: number;
  /** `unchecked`: the log is signed, and there is no key here to check it with. */
  signatures: 'checked' | 'unchecked' | 'none';
  /** When signing began. Signatures prove only that earlier events have not changed since. */
  signed_since: string | null;
  unsigned_events: number;
  /** The first 100 findings. */
  findings: Finding[];
  total_findings: number;
}

export type Report = (kind: Finding['kind'], subject: string, message: string) => void;

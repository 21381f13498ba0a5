/** An error reply from Slack. `error` is Slack's code, and `details` say what exactly was wrong. */
export class Refusal extends Error {
  readonly error: string;
  readonly details: string[];
  /** More fields for the reply, such as the scope that is `needed`. */
  readonly fields: object;

  constructor(error: string, details: string[] = [], fields: object = {}) {
    super([error, ...details].join(': '));
    this.error = error;
    this.details = details;
    this.fields = fields;
  }
}

export function refuse(error: string, ...details: string[]): never {
  throw new Refusal(error, details);
}

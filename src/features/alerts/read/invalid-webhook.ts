import { invalidInput, type SkillrailError } from '../../../core/errors.js';

export const MAX_LABELS = 500;

export function invalidWebhook(cause: string): SkillrailError {
  return invalidInput(
    cause,
    'Send the default webhook body of Alertmanager or Grafana, or a JSON object with a "title" and a "status".',
  );
}

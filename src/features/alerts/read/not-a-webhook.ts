import { SkillrailError } from '../../../core/errors.js';

export const MOST_LABELS = 500;

export function notAWebhook(cause: string): SkillrailError {
  return new SkillrailError('invalid_input', cause, {
    fix: 'Send the default webhook body of Alertmanager or Grafana, or a JSON object with a "title" and a "status".',
  });
}

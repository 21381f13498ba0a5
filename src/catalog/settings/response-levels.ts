import type { RenderedFollowUp, TriggerContext } from '../../core/alert.js';

/** L1 reads and pages, L2 also offers fixes, and L3 may run one with no click. */
export type Level = 'L1' | 'L2' | 'L3';

export interface AlertsConfig {
  cooldownMs: number;
  catchUpMs: number;
  /** By environment, in lower case. `unknown` stands for every environment that is not listed. */
  levels: Record<string, Level>;
  /** Environments that are production, though their names do not say so. */
  production: string[];
  automatic: {
    classes: string[];
    skills: string[];
    namespaces: string[];
    maxPerTarget: number;
    perMs: number;
  };
}

export function isProduction(environment: string, alsoProduction: string[]): boolean {
  return (
    /(^|[^a-z])(prod|production|prd|live)([^a-z]|$)/.test(environment) ||
    alsoProduction.includes(environment)
  );
}

/** Undefined when the labels name none, or disagree. */
export function environmentOf(labels: Record<string, string>): string | undefined {
  const named = new Set(
    [labels.environment, labels.env].flatMap((name) => (name ? [name.toLowerCase()] : [])),
  );
  return named.size === 1 ? [...named][0] : undefined;
}

export function levelFor(
  { levels, production }: AlertsConfig,
  environment: string | undefined,
): Level {
  const listed = (name: string): Level | undefined =>
    Object.hasOwn(levels, name) ? levels[name] : undefined;
  const kind = environment && isProduction(environment, production) ? 'production' : 'unknown';
  return listed(environment ?? kind) ?? listed(kind) ?? 'L1';
}

/** The namespace of an automatic fix: the environment must be L3, and class, skill and namespace listed. */
export function automaticFixNamespace(
  alerts: AlertsConfig,
  { environment, labels }: TriggerContext,
  { skill, inputs }: RenderedFollowUp,
): string | undefined {
  const { classes, skills, namespaces } = alerts.automatic;
  const { namespace } = inputs;
  const alertClass = labels.class ?? labels.alertname;
  // The fix must target the alert's own environment.
  const staysPut = [inputs.environment, inputs.env].every(
    (aim) => !aim || (typeof aim === 'string' && aim.toLowerCase() === environment),
  );
  const passes =
    levelFor(alerts, environment ?? undefined) === 'L3' &&
    staysPut &&
    alertClass !== undefined &&
    classes.includes(alertClass) &&
    skills.includes(skill) &&
    typeof namespace === 'string' &&
    namespaces.includes(namespace);
  return passes ? namespace : undefined;
}

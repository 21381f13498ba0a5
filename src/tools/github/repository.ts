import { Type } from 'typebox';
import { fillSetting, serviceSettings, type ServicesConfig } from '../../catalog/index.js';
import { invalidInput, SkillrailError } from '../../core/errors.js';
import { quoteValue } from '../shared/quote.js';

export const OptionalRepository = Type.Optional(
  Type.String({ description: "owner/name. By default the connector's repository." }),
);

export const OptionalService = Type.Optional(
  Type.String({
    minLength: 1,
    description: 'In place of repository: a service, whose repository the config gives.',
  }),
);

export const DefaultRepository = Type.Optional(
  Type.String({ description: 'owner/name, for a step that names no repository.' }),
);

export const PullNumber = Type.Integer({ minimum: 1, description: "The pull request's number." });

/** Uses the step's repository, then its service's, then the connector's. */
export function chooseRepository(
  input: { repository?: string; service?: string },
  settings: { repository?: string },
  services: ServicesConfig = {},
): string[] {
  if (input.repository === undefined && input.service !== undefined)
    return serviceRepository(input.service, settings, services);
  const repository = input.repository ?? settings.repository;
  if (repository !== undefined) return readRepository(repository);
  throw invalidInput(
    'No repository is named.',
    'Give it as owner/name, or set a default "repository" for the connector in the config.',
  );
}

/** Never falls back to the connector's repository, which may hold another service's deployments. */
function serviceRepository(
  service: string,
  settings: { repository?: string },
  services: ServicesConfig,
): string[] {
  const { repository } = serviceSettings(services, service);
  if (repository) return readRepository(fillSetting(repository, { service }));
  if (settings.repository)
    return readRepository(`${readRepository(settings.repository)[0]}/${service}`);
  throw new SkillrailError('not_configured', `No repository is set for ${quoteValue(service)}.`, {
    fix: 'In the config, set services.default.repository, as in acme/{{service}}.',
  });
}

/** Requires two segments, so a value in `company/{{service}}` cannot change the owner. */
export function readRepository(repository: string): string[] {
  if (/^[\w-]+\/(?!\.\.?$)[\w.-]+$/.test(repository)) return repository.split('/');
  throw invalidInput(
    `${quoteValue(repository)} is not a repository.`,
    'Write owner/name, in letters, digits, "-", "_" and ".".',
  );
}

import { Type } from 'typebox';
import { customToolFields } from './custom-tools.js';
import { Dollars, LimitsSchema } from './limits.js';
import {
  about,
  Anything,
  Count,
  Duration,
  either,
  fields,
  flag,
  mapOf,
  oneOf,
  oneOrMany,
  orEmpty,
  Text,
  text,
  texts,
} from './parts.js';
import { ServicesSchema } from './services.js';

export const DatabaseSchema = fields(
  {
    url: text('sqlite:path, postgres://… or mysql://….'),
    default: flag('Used when a step names no database. A writable one never is.'),
    writable: flag('Allows inserts, updates and deletes.'),
    sample: flag('Its data is made up, and results are labelled so.'),
    timezone: text("The time zone of its connections. Default: the config's."),
  },
  ['url'],
);

const PriceSchema = fields(
  {
    input: about(Dollars, 'For tokens sent.'),
    output: about(Dollars, 'For tokens received.'),
    cache_read: about(Dollars, "For tokens read from the provider's cache."),
    cache_write: about(Dollars, "For tokens written to the provider's cache."),
  },
  ['input', 'output'],
);

export const ModelSchema = fields(
  {
    provider: about(oneOf(['anthropic', 'openai']), 'openai also serves compatible local servers.'),
    model: text("The provider's name for it."),
    api_key: text('A variable, such as ${ANTHROPIC_API_KEY}.'),
    base_url: text("Another address than the provider's own."),
    price: about(
      PriceSchema,
      'US dollars a million tokens. A model with no known price is refused.',
    ),
  },
  ['provider', 'model'],
);

const AutomaticSchema = fields({
  classes: texts("The alert's class label, or else its alertname, must be one of these."),
  skills: texts('The follow-up must be one of these.'),
  namespaces: texts('Its "namespace" input must be one of these.'),
  max_per_target: about(Count, 'Fixes of one target before an admin is asked. Default: 2.'),
  per: about(Duration, 'The time over which those are counted. Default: 1h.'),
});

export const AlertsSchema = fields({
  cooldown: about(Duration, "How long an alert's repeats join its first run. Default: 30m."),
  catch_up: about(Duration, 'How far back missed alerts are read. Default: 1h.'),
  levels: about(
    mapOf(oneOf(['L1', 'L2', 'L3'])),
    'For each environment: L1 reports, L2 offers fixes, and L3 runs those that match "automatic".',
  ),
  production: texts('Environments that are production, though their names do not say so.'),
  automatic: about(AutomaticSchema, 'Which fixes run without a click, at L3.'),
});

export const MaskingSchema = fields({
  internal_domains: texts('Host names in these domains are hidden from models.'),
  patterns: about(
    either(oneOrMany(Text), mapOf(Text)),
    'More to hide: RE2 patterns, as a list or by name.',
  ),
  block: texts('RE2 patterns. A match stops the model call.'),
});

export const JwtSchema = fields(
  {
    secret: text('For HS256: a variable that holds at least 32 bytes.'),
    public_key: text('Instead of a secret: an RSA, EC or Ed25519 key in PEM.'),
    audience: text('What the "aud" of a token must be.'),
    issuer: text('What the "iss" of a token must be.'),
  },
  ['audience'],
);

export const HttpSchema = fields({
  webhook_token: text('Turns on the alert webhooks, which need this token.'),
  metrics_token: text('With it, /metrics needs this bearer token.'),
  jwt: about(JwtSchema, 'Turns on the API, which needs a token that passes these checks.'),
});

const PackSchema = fields(
  {
    pack: text("An npm package, a folder, or one of Skillrail's own, such as skillrail/sre."),
    only: texts('The skills to take from it. Default: all, those that it gains later too.'),
    scripts: flag('Lets its skills run scripts, which can do all that the bot can.'),
  },
  ['pack'],
);

export const SkillSourcesSchema = oneOrMany(either(Text, PackSchema));

const AutonomySchema = fields({
  min_decisions: about(Count, 'The fewest decisions. Default: 100.'),
  min_approval_rate: about(
    Type.Number({ minimum: 0, maximum: 1 }),
    'The share of them that must be approvals. Default: 0.99.',
  ),
});

export const ConfigSchema = fields(
  {
    timezone: text('An IANA name, for context.now, databases and the daily budget. Default: UTC.'),
    state: text(
      'Where runs and the audit trail are kept: a SQLite file, or a postgres:// URL. Default: ./data/skillrail.db.',
    ),
    skills: about(SkillSourcesSchema, 'Folders of skills, and packs. Default: ./skills.'),
    policies: texts('Folders of policies, or files. Default: ./policies.'),
    files: text('The one folder that file tools may touch.'),
    roles: about(
      mapOf(orEmpty(oneOrMany(Text))),
      "Each role's Slack user ids, emails and @user-groups, the most privileged role first.",
    ),
    databases: about(orEmpty(mapOf(DatabaseSchema)), 'The databases that steps may name.'),
    models: about(
      orEmpty(mapOf(ModelSchema)),
      'The models that steps may name. One that names none uses "default".',
    ),
    connectors: about(orEmpty(mapOf(mapOf(Anything))), "Each service's address and credentials."),
    services: about(
      orEmpty(ServicesSchema),
      'Where the code, logs and metrics of your own services are. "default" is for all of them.',
    ),
    ...customToolFields,
    masking: about(orEmpty(MaskingSchema), 'Extra values to hide from models.'),
    limits: about(orEmpty(LimitsSchema), 'Bounds on cost, time and size.'),
    alerts: about(orEmpty(AlertsSchema), 'What happens after an alert.'),
    http: about(orEmpty(HttpSchema), 'The secrets of the HTTP endpoints.'),
    mcp_server: about(
      fields({ run_as: text('The requester of its runs: a name listed under a role.') }, [
        'run_as',
      ]),
      'Offers skills to coding agents over MCP.',
    ),
    autonomy: about(AutonomySchema, 'The record that a step needs before a promotion is proposed.'),
    cli_decisions: flag('Whether approvals may be decided from the command line. Default: true.'),
    allow_external_channels: flag('Whether the bot may post where other organisations can read.'),
  },
  ['roles'],
);

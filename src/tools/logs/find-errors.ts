import {
  placeholdersIn,
  serviceSettings,
  type Config,
  type Workload,
} from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import { Secrets } from '../../core/secrets/index.js';
import type { UnderlyingCall } from '../../core/tool.js';
import { listOf } from '../../core/wording.js';
import { elasticsearch } from '../elasticsearch/index.js';
import {
  Backend,
  isoTime,
  type CallLimits,
  type ConnectorPorts,
  type Period,
} from '../http/index.js';
import { loki } from '../loki/index.js';
import { countErrors, type ErrorCount } from './count-errors.js';
import { NO_MESSAGE } from './entries.js';
import type { Findings } from './findings.js';
import { readErrors } from './read-errors.js';
import { listNames } from './scope.js';
import { elasticsearchStore } from './stores/elasticsearch.js';
import { lokiStore } from './stores/loki.js';
import type { LogStore, LogCounts } from './stores/store.js';

interface Source {
  name: Findings['source'];
  backend: Backend;
  store: LogStore;
}

interface Counted extends ErrorCount {
  source: Source;
  counts: LogCounts;
}

/** Finds a service's errors in whichever of Elasticsearch and Loki has its lines. */
export class ErrorFinder {
  readonly #sources: Source[];

  constructor(
    private readonly config: Config,
    ports: ConnectorPorts,
  ) {
    this.#sources = [
      {
        name: 'elasticsearch',
        backend: new Backend(elasticsearch, config, ports),
        store: elasticsearchStore,
      },
      { name: 'loki', backend: new Backend(loki, config, ports), store: lokiStore },
    ];
  }

  /** The missing settings, if neither store is configured. */
  get needs(): string | undefined {
    const needs = this.#sources.flatMap(({ backend }) => backend.needs ?? []);
    return needs.length === this.#sources.length ? listOf(needs, 'or') : undefined;
  }

  underlyingCalls(workload: Workload): UnderlyingCall[] {
    const { logs } = serviceSettings(this.config.services, workload.service);
    return this.#sourcesFor(workload).flatMap(({ backend, store }) => {
      const env = backend.resolveEnvironment(workload.environment);
      return store
        .calls(workload, logs)
        .map((call) => ({ ...call, arguments: { ...call.arguments, ...(env && { env }) } }));
    });
  }

  async find(workload: Workload, period: Period, bounds: CallLimits): Promise<Findings> {
    const { source, counts, lines, errors, notes, reason } = await this.count(
      workload,
      period,
      bounds,
    );
    const about = { source: source.name, since: isoTime(period.start), until: isoTime(period.end) };
    if (reason) {
      const nothing = { total: null, groups: [], sampled: null, samples: [], notes };
      return { checked: false, reason, ...nothing, searched: counts.searched, ...about };
    }
    // Use a quarter of the limit, because lines vary in length and all are parsed at once.
    const maxBytes = bounds.limits.result_bytes / 4;
    const found = await readErrors(counts, errors, maxBytes, new Secrets(this.config.secrets));
    if (found.groups[0]?.message === NO_MESSAGE)
      notes.push(
        'No known field holds the text of the errors: set logs.fields.message under "services".',
      );
    const searched = listNames(new Set(lines.map(({ location }) => location)));
    return { checked: true, reason: null, ...found, notes, searched, ...about };
  }

  /** Counts in the first store with the service's lines. If one fails, the other is tried. */
  async count(workload: Workload, period: Period, bounds: CallLimits): Promise<Counted> {
    if (this.needs) {
      throw new SkillrailError('not_configured', 'Neither Elasticsearch nor Loki is configured.', {
        fix: `Set ${this.needs} in the config.`,
      });
    }
    const unchecked: Counted[] = [];
    const failures: unknown[] = [];
    for (const source of this.#sourcesFor(workload)) {
      try {
        const counted = await this.#countIn(source, workload, period, bounds);
        if (!counted.reason) return counted;
        unchecked.push(counted);
      } catch (error) {
        if (!(error instanceof SkillrailError)) throw error;
        failures.push(error);
      }
    }
    const [first] = unchecked;
    if (failures.length > 0 || !first) throw failures[0];
    return { ...first, reason: unchecked.map(({ reason }) => reason).join(' ') };
  }

  async #countIn(
    source: Source,
    workload: Workload,
    period: Period,
    bounds: CallLimits,
  ): Promise<Counted> {
    const { backend, store } = source;
    const { services } = this.config;
    const { logs: settings } = serviceSettings(services, workload.service);
    const location = settings[store.setting];
    const isOwn =
      location !== undefined &&
      (location !== services.default?.logs[store.setting] ||
        placeholdersIn(location).includes('service'));
    const search = { workload, settings, ownLocation: isOwn ? location : undefined, ...period };
    const counts = await store.aggregate(
      search,
      backend.connect(workload.environment, bounds).http,
    );
    const isSingleEnvironment =
      backend.environments.length > 0 || placeholdersIn(location ?? '').includes('environment');
    return { source, counts, ...countErrors(counts, search, isSingleEnvironment) };
  }

  /** The store that the settings name, or else the configured ones, or else both. */
  #sourcesFor({ service }: Workload): Source[] {
    const { logs } = serviceSettings(this.config.services, service);
    if (logs.source) return this.#sources.filter(({ name }) => name === logs.source);
    const setUp = this.#sources.filter(({ backend }) => !backend.needs);
    return setUp.length > 0 ? setUp : this.#sources;
  }
}

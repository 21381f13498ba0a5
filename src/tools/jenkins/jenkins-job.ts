import { Type, type Static } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { path, type HttpClient } from '../http/index.js';
import { jobOf, type Job } from '../jobs/job.js';
import { NullableString } from '../shared/schemas.js';

const BUILDS_SEARCHED = 100;
const ACTIONS = 'actions[parameters[name,value]]';
const BUILD = 'number,url,building,result,queueId';

const Actions = Type.Array(
  Type.Union([
    Type.Object({
      parameters: Type.Optional(Type.Array(Type.Object({ value: Type.Optional(Type.Unknown()) }))),
    }),
    Type.Null(),
  ]),
);

const Build = Type.Object({
  number: Type.Integer(),
  url: Type.String(),
  building: Type.Boolean(),
  result: NullableString,
  queueId: Type.Optional(Type.Integer()),
  actions: Type.Optional(Actions),
});
type Build = Static<typeof Build>;

const Definition = Type.Object({
  property: Type.Array(
    Type.Object({
      parameterDefinitions: Type.Optional(Type.Array(Type.Object({ name: Type.String() }))),
    }),
  ),
});

const QueueItem = Type.Object({
  cancelled: Type.Optional(Type.Boolean()),
  executable: Type.Optional(Type.Union([Type.Object({ number: Type.Integer() }), Type.Null()])),
});

/** One job, such as `ops/restart`, with its queue items and builds. */
export class JenkinsJob {
  readonly #http: HttpClient;
  readonly #segments: string[];

  constructor(http: HttpClient, name: string) {
    this.#http = http;
    this.#segments = name.split('/').flatMap((part) => ['job', part]);
  }

  async parameterNames(): Promise<string[]> {
    const reply = await this.#http.read({
      path: path`/${this.#segments}/api/json`,
      query: { tree: 'property[parameterDefinitions[name]]' },
    });
    const { property } = reply.json(Definition);
    return property.flatMap((each) => each.parameterDefinitions ?? []).map(({ name }) => name);
  }

  /** Returns the queue item's id. Pass `undefined` for a job that declares no parameters. */
  async enqueue(parameters: Record<string, string> | undefined): Promise<number> {
    const { headers } = await this.#http.write({
      path: path`/${this.#segments}/${parameters ? 'buildWithParameters' : 'build'}`,
      form: parameters,
      // 303 means that the request joined an identical item already in the queue.
      accept: [303],
    });
    const [, id] = /\/queue\/item\/(\d+)/.exec(headers.get('location') ?? '') ?? [];
    if (id) return Number(id);
    throw new SkillrailError('failed', 'Jenkins did not say whether it queued the job.', {
      fix: "Look at the job's builds, and check that Jenkins is not shutting down.",
      uncertain: true,
    });
  }

  async readQueued(queueId: number): Promise<Job> {
    const reply = await this.#http.read({
      path: path`/queue/item/${queueId}/api/json`,
      accept: [404],
    });
    if (reply.status !== 404) {
      const { cancelled, executable } = reply.json(QueueItem);
      if (executable) return this.readBuild(executable.number);
      return jobOf(cancelled ? 'cancelled' : 'queued');
    }
    // Jenkins forgets an item five minutes after it leaves the queue, and on restart.
    const build = await this.#findBuild((each) => each.queueId === queueId);
    if (build) return build;
    throw new SkillrailError(
      'not_found',
      'The job is not in the queue or among the recent builds.',
    );
  }

  async readBuild(number: number): Promise<Job> {
    const reply = await this.#http.read({
      path: path`/${this.#segments}/${number}/api/json`,
      query: { tree: BUILD },
    });
    return toJob(reply.json(Build));
  }

  /** Searches the queue before the builds, so an item that starts in between is still found. */
  async findByParameter(value: string): Promise<Job | undefined> {
    const carriesValue = ({ actions = [] }: { actions?: Static<typeof Actions> }): boolean =>
      actions.some((action) => action?.parameters?.some((each) => each.value === value));
    const reply = await this.#http.read({
      path: path`/queue/api/json`,
      query: { tree: `items[${ACTIONS}]` },
    });
    const Queue = Type.Object({
      items: Type.Array(Type.Object({ actions: Type.Optional(Actions) })),
    });
    if (reply.json(Queue).items.some(carriesValue)) return jobOf('queued');
    return this.#findBuild(carriesValue);
  }

  async #findBuild(matches: (build: Build) => boolean): Promise<Job | undefined> {
    const reply = await this.#http.read({
      path: path`/${this.#segments}/api/json`,
      query: { tree: `builds[${BUILD},${ACTIONS}]{0,${BUILDS_SEARCHED}}` },
    });
    const build = reply.json(Type.Object({ builds: Type.Array(Build) })).builds.find(matches);
    return build && toJob(build);
  }
}

/** A pipeline can have a result while it is still building, and the result can still get worse. */
function toJob({ number, url, building, result }: Build): Job {
  const ending = result === 'ABORTED' ? 'cancelled' : result?.toLowerCase();
  return jobOf(building || !ending ? 'running' : ending, number, url);
}

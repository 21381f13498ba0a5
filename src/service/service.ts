import type { Skill } from '../catalog/skill.js';
import type { Artifact } from '../core/artifact.js';
import type { JsonObject } from '../core/json.js';
import type { Pause } from '../core/pause.js';
import type { Actor } from '../core/people.js';
import type { Answer } from '../core/request.js';
import type { Conversation, RunId, RunStatus } from '../core/run.js';
import type { HeldStarts } from './held-starts.js';
import type { Home } from './home.js';
import type { RunDocument } from './run-document.js';
import type { RunView } from './run-view.js';
import type { MessageView } from './view-message.js';

/** What every way in calls. A refusal is a `SkillrailError` whose words are fit to show. */
export interface Service {
  skills: Skills;
  runs: Runs;
  held: HeldStarts;
  home: Home;
}

export interface Skills {
  /** Every skill that loaded. */
  all(): Skill[];
  /** Whether it has errors and no good version. `open` then throws the first of them. */
  isWithheld(name: string): boolean;
  /** The skills for this person's menu: those that they may run, less the hidden ones. */
  offeredTo(actor: Actor): Promise<Skill[]>;
  /** The pauses in force, which anyone may know. */
  pauses(): Promise<Pause[]>;
  /** Throws `not_found`, or `denied`, which is audited. */
  open(name: string, actor: Actor): Promise<Skill>;
}

export interface RunRequest {
  skill: string;
  /** As typed or picked: text is converted to each input's type. */
  inputs: JsonObject;
  actor: Actor;
  /** The source's own id for this request. A repeat gets the first run back; from the API, one that differs is a `conflict`. */
  dedupeKey: string;
  conversation?: Conversation;
  dryRun?: boolean;
}

export interface RunFilter {
  skill?: string;
  requester?: string;
  statuses?: RunStatus[];
  limit: number;
}

export interface Runs {
  /** Resolves once the request is on disk. Bad inputs throw `InputError`, and make no run. */
  start(request: RunRequest): Promise<RunView>;
  /** A late or repeated answer throws `conflict`, with what became of the request. */
  decide(requestId: string, actor: Actor, answer: Answer): Promise<RunView>;
  /** For the requester or an admin; once a clean-up is owed, for another admin alone. Throws `conflict` when the run has ended. */
  cancel(id: RunId, actor: Actor): Promise<RunView>;
  /** Starts one of a run's `followUps` as this person. Throws `conflict` if someone already has. */
  followUp(id: RunId, index: number, actor: Actor, conversation?: Conversation): Promise<RunView>;
  view(id: RunId): Promise<RunView>;
  /** Whether it began in a private conversation, read one or replies by DM. It may ask Slack. */
  isPrivate(id: RunId): Promise<boolean>;
  /** For its requester; or for an admin, less a private run's data. Anyone else gets `denied`. */
  read(id: RunId, actor: Actor): Promise<RunDocument>;
  /** The run of a request, for its requester or someone who may decide it. */
  viewRequest(requestId: string, actor: Actor): Promise<RunView>;
  /** The run of one of its Slack messages, for its requester or someone who can see that message. */
  viewMessage(id: RunId, key: string, actor: Actor): Promise<MessageView>;
  /** Newest first. */
  list(filter: RunFilter): Promise<RunView[]>;
  /** Runs with an open request, oldest first; with an actor, only those that they may decide. */
  awaiting(actor?: Actor): Promise<RunView[]>;
  /** Runs that owe a clean-up, oldest first. */
  owing(): Promise<RunView[]>;
  /** Every declared step output, by name. */
  outputs(id: RunId): Promise<JsonObject>;
  download(artifact: Artifact): Promise<Uint8Array>;
}

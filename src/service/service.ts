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

/** The API for Slack, HTTP, MCP and the CLI. It refuses with a `SkillrailError` that is safe to show. */
export interface Service {
  skills: Skills;
  runs: Runs;
  held: HeldStarts;
  home: Home;
}

export interface Skills {
  /** Every skill that loaded. */
  all(): Skill[];
  /** Whether the skill has errors and no good version. `open` then throws the first error. */
  isWithheld(name: string): boolean;
  /** The skills that this person may run, without the hidden ones. */
  offeredTo(actor: Actor): Promise<Skill[]>;
  /** The active pauses, which anyone may see. */
  pauses(): Promise<Pause[]>;
  /** Throws `not_found`, or `denied`, which is audited. */
  open(name: string, actor: Actor): Promise<Skill>;
}

export interface RunRequest {
  skill: string;
  /** As typed or picked: text is converted to each input's type. */
  inputs: JsonObject;
  actor: Actor;
  /** Deduplicates requests: a repeat gets the first run. An API repeat that differs is a `conflict`. */
  dedupeKey: string;
  conversation?: Conversation;
  dryRun?: boolean;
}

interface RunFilter {
  skill?: string;
  requester?: string;
  statuses?: RunStatus[];
  limit: number;
}

export interface Runs {
  /** Resolves once the request is on disk. Bad inputs throw `InputError`, and make no run. */
  start(request: RunRequest): Promise<RunView>;
  /** A late or repeated answer throws `conflict`, with the request's outcome. */
  decide(requestId: string, actor: Actor, answer: Answer): Promise<RunView>;
  /**
   * For the requester or an admin, or only another admin if a clean-up is owed. Throws `conflict`
   * if the run has ended.
   */
  cancel(id: RunId, actor: Actor): Promise<RunView>;
  /** Starts one of a run's `followUps` as this person. Throws `conflict` if someone already has. */
  followUp(id: RunId, index: number, actor: Actor, conversation?: Conversation): Promise<RunView>;
  view(id: RunId): Promise<RunView>;
  /** Whether the run began in or read a private conversation, or replies by DM. May call Slack. */
  isPrivate(id: RunId): Promise<boolean>;
  /** For the requester, or for an admin without a private run's data. Others get `denied`. */
  read(id: RunId, actor: Actor): Promise<RunDocument>;
  /** The run of a request, for its requester or someone who may decide it. */
  viewRequest(requestId: string, actor: Actor): Promise<RunView>;
  /** A run and one of its Slack messages, for the requester or anyone who can see that message. */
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

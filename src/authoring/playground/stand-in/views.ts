import { randomUUID } from 'node:crypto';
import { acceptView } from './block-kit.js';
import type { Entry, Home, Modal } from './protocol.js';
import { refuse } from './refusal.js';
import type { Workspace } from './workspace.js';

const TRIGGER_LIFETIME_MS = 3000;
const MAX_STACK = 3;

export interface OpenModal {
  view: Modal;
  /** By block id. */
  errors: Record<string, string>;
}

/** Each person's modals and Home tab, and the trigger ids that let the app open a modal. */
export class Views {
  readonly #workspace: Workspace;
  readonly #triggers = new Map<string, { userId: string; issuedAt: number; used: boolean }>();
  readonly #stacks = new Map<string, OpenModal[]>();
  readonly #homes = new Map<string, Home>();
  readonly #entered = new Map<string, Map<string, Entry>>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  issueTrigger(userId: string): string {
    const id = randomUUID();
    this.#triggers.set(id, { userId, issuedAt: this.#workspace.clock.monotonic(), used: false });
    return id;
  }

  /** Uses up a trigger id, and returns the id of its user. */
  redeemTrigger(id: string): string {
    const trigger = this.#triggers.get(id) ?? refuse('invalid_trigger_id');
    if (trigger.used) refuse('exchanged_trigger_id');
    if (this.#workspace.clock.monotonic() - trigger.issuedAt > TRIGGER_LIFETIME_MS)
      refuse('expired_trigger_id');
    trigger.used = true;
    return trigger.userId;
  }

  stackOf(userId: string): readonly OpenModal[] {
    return this.#stacks.get(userId) ?? [];
  }

  homeOf(userId: string): Home | undefined {
    return this.#homes.get(userId);
  }

  /** A view's entered values. They survive updates as long as a field keeps its ids. */
  enteredIn(viewId: string): Map<string, Entry> {
    const entered = this.#entered.get(viewId) ?? new Map<string, Entry>();
    this.#entered.set(viewId, entered);
    return entered;
  }

  open(userId: string, candidate: unknown): Modal {
    return this.#stackOn([], userId, candidate);
  }

  push(userId: string, candidate: unknown): Modal {
    const stack = this.stackOf(userId);
    if (stack.length === 0) refuse('not_found', 'no modal is open to push onto');
    if (stack.length >= MAX_STACK) refuse('push_limit_reached');
    return this.#stackOn(stack, userId, candidate);
  }

  update(viewOrExternalId: string, candidate: unknown, hash?: string): Modal | Home {
    const isWanted = (view: Modal | Home): boolean =>
      [view.id, view.external_id].includes(viewOrExternalId);
    const [homeOwner] = [...this.#homes].find(([, home]) => isWanted(home)) ?? [];
    if (homeOwner) return this.publish(homeOwner, candidate, hash);

    const modal =
      [...this.#stacks.values()].flat().find(({ view }) => isWanted(view)) ?? refuse('not_found');
    const { id, root_view_id, previous_view_id } = modal.view;
    if (hash && hash !== modal.view.hash) refuse('hash_conflict');
    modal.view = {
      ...acceptView(candidate, 'modal'),
      id,
      root_view_id,
      previous_view_id,
      hash: randomUUID(),
    };
    modal.errors = {};
    this.#workspace.changed();
    return modal.view;
  }

  publish(userId: string, candidate: unknown, hash?: string): Home {
    const previous = this.#homes.get(userId);
    if (hash && hash !== previous?.hash) refuse('hash_conflict');
    const home = {
      ...acceptView(candidate, 'home'),
      id: previous?.id ?? this.#workspace.newId('V'),
      hash: randomUUID(),
    };
    this.#homes.set(userId, home);
    this.#workspace.changed();
    return home;
  }

  /** Closes one of a person's modals, or with no id all of them. */
  close(userId: string, viewId?: string): void {
    this.#stacks.set(
      userId,
      viewId ? this.stackOf(userId).filter(({ view }) => view.id !== viewId) : [],
    );
    this.#workspace.changed();
  }

  #stackOn(below: readonly OpenModal[], userId: string, candidate: unknown): Modal {
    const id = this.#workspace.newId('V');
    const view = {
      ...acceptView(candidate, 'modal'),
      id,
      hash: randomUUID(),
      root_view_id: below[0]?.view.id ?? id,
      previous_view_id: below.at(-1)?.view.id ?? null,
    };
    this.#stacks.set(userId, [...below, { view, errors: {} }]);
    this.#workspace.changed();
    return view;
  }
}

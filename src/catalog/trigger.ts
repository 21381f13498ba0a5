import type { Expression, Template, ValueTemplate } from '../language/index.js';
import type { Config } from './config.js';

/** The requester of a triggered run that names no `run_as`. It holds no role of the config's. */
export const DEFAULT_RUN_AS = 'trigger';

interface TriggerBase {
  runAs: string;
  /** Templates that can read only `context`. A pattern's named groups override them. */
  inputs: Record<string, ValueTemplate>;
  /** `#name` or an id: where to listen, or for the other types where to report. */
  channel?: string;
}

interface AlertTriggerBase extends TriggerBase {
  /** RE2, searched anywhere in the alert's text. */
  pattern?: string;
  /** Labels that the alert must have, each with one of these values. */
  match: Record<string, string[]>;
  /** The labels or named groups that identify an alert, instead of the sender's own identity. */
  key?: string[];
  /** RE2 for more recoveries, or false for none at all. */
  resolve?: string | false;
  cooldownMs: number;
}

export interface MessageTrigger extends AlertTriggerBase {
  type: 'slack_message';
  channel: string;
  /** Bot ids, roles or `bots`. */
  from: string[];
}

export interface WebhookTrigger extends AlertTriggerBase {
  type: 'webhook';
}

export interface ScheduleTrigger extends TriggerBase {
  type: 'schedule';
  cron: string;
  timezone: string;
  missed: 'skip' | 'run_once';
}

export type AlertTrigger = MessageTrigger | WebhookTrigger;
export type Trigger = AlertTrigger | ScheduleTrigger;

/** Another skill, offered as a button when this one completes. */
export interface FollowUp {
  skill: string;
  label?: Template;
  if?: Expression;
  inputs: Record<string, ValueTemplate>;
  /** The target, within its namespace, that automatic runs are counted against. */
  target?: Template;
}

export function isBotId(sender: string): boolean {
  return /^B[A-Z0-9]+$/.test(sender);
}

/** Whether an entry of `from` matches anyone who can post. */
export function isAnyone(sender: string): boolean {
  return sender === 'bots' || sender === 'everyone';
}

/** Neither a Slack user id, an email nor a user group. */
export function isServiceName(member: string): boolean {
  return !/@|^[UW][A-Z0-9]+$/.test(member);
}

/** A role's service members. Tests replace its people, and keep these for triggers' `run_as`. */
export function servicesHolding(role: string, { roles }: Config): string[] {
  return roles.find(({ name }) => name === role)?.members.filter(isServiceName) ?? [];
}

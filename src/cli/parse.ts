import { SkillrailError } from '../core/errors.js';

export function parsePort(text: string, setting: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new SkillrailError('invalid_input', `${setting} is "${text}", which is not a port.`, {
    fix: 'Give a number up to 65535.',
  });
}

export function parseCount(text: string, setting: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new SkillrailError('invalid_input', `${setting} is "${text}".`, {
    fix: 'Give a whole number above zero.',
  });
}

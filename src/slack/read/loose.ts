import { isObject, type Json, type JsonObject } from '../../core/json.js';

// A sender chooses the shape of its message, so a part of the wrong type reads as empty.

export function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}

export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function objectsOf(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

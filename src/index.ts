// The public API, for modules that add tools. Every later release keeps it working.
export { Type, type Static } from 'typebox';
export { SkillrailError, type ErrorCode } from './core/errors.js';
export { defineTool, type ToolContext, type ToolDefinition } from './core/tool-definition.js';

// Cues are patterns for the words that tell what kind of claim a figure is in. They match a
// sentence's skeleton: lower case, with each figure as a run of #, each date as a run of @ and each
// row's name as a run of §.
export * from './grammar.js';
export { DIRECTIONS } from './directions.js';
export * from './ranks.js';
export * from './roles.js';
export * from './sums.js';
export * from './times.js';

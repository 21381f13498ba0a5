export const isolationEntry = new URL('./isolated.js', import.meta.url);

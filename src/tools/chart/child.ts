import { serve } from '../../sandbox/serve.js';
import type { DrawRequest } from './draw.js';

serve(async ({ chart, home }: DrawRequest) => {
  // The child starts with no environment, and `draw.js` reads the fonts under HOME on import.
  if (home) process.env.HOME = home;
  return (await import('./draw.js')).draw(chart);
});

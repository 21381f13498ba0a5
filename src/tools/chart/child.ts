import { serve } from '../../sandbox/serve.js';
import { toPng } from './draw.js';

serve(toPng);

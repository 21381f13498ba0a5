import { connector } from './connector.js';
import { getPage } from './get-page.js';
import { publish } from './publish.js';
import { search } from './search.js';

export { confluenceConvert } from './convert.js';

export const confluence = connector.with([search, getPage, publish]);

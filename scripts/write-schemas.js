// Writes the published JSON Schemas from the built code, into the folder given.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stepKinds } from '../dist/app/step-kinds.js';
import { loadToolSpecs } from '../dist/app/tools.js';
import { loadConfig } from '../dist/catalog/index.js';
import { publishedSchemas } from '../dist/catalog/schemas/published/index.js';
import { shippedPath } from '../dist/catalog/shipped.js';
import { connectors } from '../dist/tools/index.js';

const { config } = loadConfig(shippedPath('skillrail.yml'), {});
const tools = await loadToolSpecs({ ...config, databases: {}, connectors: {} });

for (const [name, schema] of Object.entries(publishedSchemas(stepKinds, tools, connectors))) {
  writeFileSync(join(process.argv[2], `${name}.json`), JSON.stringify(schema));
}

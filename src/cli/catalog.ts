import { loadCatalog } from '../app/catalog.js';
import { loadToolSpecs } from '../app/tools.js';
import type { Catalog } from '../catalog/index.js';
import type { Project } from '../terminal/project.js';

/** Loads the skills and policies without opening the state. */
export async function catalogOf({ config }: Project): Promise<Catalog> {
  return loadCatalog(config, await loadToolSpecs(config));
}

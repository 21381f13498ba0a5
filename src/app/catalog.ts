export {
  compileForRun,
  compilePinned,
  loadCatalog,
  loadCheckedCatalog,
  reloadCatalog,
} from '../catalog/index.js';

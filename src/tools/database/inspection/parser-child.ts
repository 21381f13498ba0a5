import type { SqlDialect } from '../../../core/sql.js';
import { serve } from '../../../sandbox/serve.js';
import { findReferences } from './references.js';

export interface ParseRequest {
  sql: string;
  dialect: SqlDialect;
}

serve(({ sql, dialect }: ParseRequest) => findReferences(sql, dialect));

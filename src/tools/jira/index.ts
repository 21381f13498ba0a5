import { addComment } from './add-comment.js';
import { connector } from './connector.js';
import { getIssue } from './get-issue.js';
import { search } from './search.js';

export const jira = connector.with([search, getIssue, addComment]);

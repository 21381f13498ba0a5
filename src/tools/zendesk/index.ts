import { connector } from './connector.js';
import { getTickets } from './get-tickets.js';

export const zendesk = connector.with([getTickets]);

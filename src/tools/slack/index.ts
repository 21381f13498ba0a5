import type { Tool } from '../../core/tool.js';
import { readThread } from './read-thread.js';
import { sendMessage } from './send-message.js';
import { uploadFile } from './upload-file.js';

export function slackTools(): Tool[] {
  return [sendMessage, uploadFile, readThread];
}

import type { Tool } from '../../core/tool.js';
import { sendMessage } from './send-message.js';
import { uploadFile } from './upload-file.js';

export function slackTools(): Tool[] {
  return [sendMessage, uploadFile];
}

// A bot in a process of its own, for tests that kill it or need two.
import { startBot } from '../../dist/app/bot.js';
import { loadConfig } from '../../dist/catalog/index.js';

const [configFile, settings] = process.argv.slice(2);
const { config } = loadConfig(configFile, {});
await startBot(config, JSON.parse(settings), { host: '127.0.0.1', port: 0 });
process.on('disconnect', () => process.exit());
process.send('ready');

// Runs the built command once for each message, so that its modules load only once.
// The time of day stands still at the message's, which fixes every time and duration in the output.
const [main] = process.argv.slice(2);
process.setMaxListeners(0);

let seen;
for (const name of ['stdout', 'stderr']) {
  process[name].setMaxListeners(0).write = (chunk, ...rest) => {
    seen[name] += chunk;
    rest.find((argument) => typeof argument === 'function')?.();
    return true;
  };
}

let count = 0;
process.on('message', (message) => void runCommand(message));

async function runCommand({ args, cwd, now }) {
  seen = { stdout: '', stderr: '' };
  Date.now = () => now;
  process.chdir(cwd);
  process.argv = [process.execPath, main, ...args];
  process.exitCode = 0;
  await import(`${main}?${++count}`).catch((error) => {
    seen.stderr += error.stack;
    process.exitCode = 70;
  });
  process.send({ code: process.exitCode ?? 0, ...seen });
}

// Runs the command many times in one process, which loads its code once. `command-pool.js` starts and feeds it.
import { once } from 'node:events';

const [, , entry, endMark] = process.argv;
const { main } = await import(entry);
const home = process.cwd();
const emitters = [process, process.stdout, process.stderr];

const listenersNow = () =>
  emitters.flatMap((emitter) =>
    emitter.eventNames().flatMap((name) => emitter.rawListeners(name).map((each) => [emitter, name, each])),
  );

process.on('message', async ({ cwd, args, env }) => {
  const before = new Set(listenersNow().map(([, , listener]) => listener));
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, env);

  // The command is over when a process of its own would have ended, so one that leaves a server open still hangs.
  process.channel.unref();
  await main([process.execPath, 'verdicts', ...args]);
  await once(process, 'beforeExit');
  process.channel.ref();

  const exitCode = process.exitCode ?? 0;
  for (const [emitter, name, listener] of listenersNow()) {
    if (before.has(listener)) continue;
    if (name === 'exit') listener(exitCode);
    emitter.off(name, listener);
  }
  process.exitCode = 0;
  process.chdir(home);
  for (const stream of [process.stdout, process.stderr]) {
    // The command wraps this method.
    delete stream.write;
    stream.write(endMark + String.fromCharCode(exitCode));
  }
});

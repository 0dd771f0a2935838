import { fork } from 'node:child_process';

const endMark = '<the command has ended>';
/** Each free process, with the kind of work that it has done. */
const idle = new Map();

function startServer(entry) {
  const stdio = ['ignore', 'pipe', 'pipe', 'ipc'];
  const server = fork(new URL('command-server.js', import.meta.url), [entry, endMark], {
    stdio,
    execArgv: [],
  });
  // It ends with this process, and must not keep this one running.
  for (const handle of [server, server.channel, server.stdout, server.stderr]) handle.unref();
  return server.once('exit', () => idle.delete(server));
}

/** What a stream prints until the command ends, and the exit status unless the process ended with it. */
function outputOf(stream) {
  const { promise, resolve } = Promise.withResolvers();
  let text = '';
  const finish = (output, exitCode) => resolve({ text: output.replace(/\r?\n$/, ''), exitCode });
  const onClose = () => finish(text);
  function onData(chunk) {
    text += chunk;
    if (text.endsWith(endMark, text.length - 1))
      finish(text.slice(0, -endMark.length - 1), text.charCodeAt(text.length - 1));
  }
  stream.setEncoding('utf8').on('data', onData).on('close', onClose);
  return promise.finally(() => stream.off('data', onData).off('close', onClose));
}

/** Calls `main` of the module `entry` in a process that is free, and starts one only if all are busy. */
export async function runInPool(entry, request) {
  // Reading TAP loads tap-yaml, which turns off dates in the `yaml` package, and Astro needs them for front matter. No
  // command does both, so no process here does.
  const kind = `${entry} ${request.args[0] === 'build'}`;
  const server = idle.keys().find((each) => idle.get(each) === kind) ?? startServer(entry);
  idle.delete(server);
  const { promise: exited, resolve: onExit } = Promise.withResolvers();
  server.once('exit', onExit).send(request);
  const [stdout, stderr] = await Promise.all([server.stdout, server.stderr].map(outputOf));
  if (stdout.exitCode !== undefined) idle.set(server.off('exit', onExit), kind);
  return { exitCode: stdout.exitCode ?? (await exited), stdout: stdout.text, stderr: stderr.text };
}

// Reads the output of `go test -json`: one event on each line, as `go doc test2json` describes them.
const outcomes = { pass: 'success', fail: 'failure', skip: 'untested' };
const framing = /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|FAIL|SKIP):)/;

function eventsIn(text) {
  // Other lines come from the go command itself, such as its downloads.
  return text.split('\n').flatMap((line, index) => {
    try {
      return line.startsWith('{') ? JSON.parse(line) : [];
    } catch {
      throw Object.assign(new Error('this event is cut short, or is not JSON'), { line: index + 1 });
    }
  });
}

/** @type {import('starlight-verdicts').ResultFormat} */
export default {
  extensions: ['.json', '.jsonl'],
  read(text) {
    if (!/^\{.*"Action":/m.test(text)) return undefined;
    const events = eventsIn(text);
    const tests = [];
    // The compiler's errors belong to no package of the run.
    const compiler = events.filter(({ Action }) => Action === 'build-output').map(({ Output }) => Output);
    const problems = [];
    // What each test and package that has begun, and not yet ended, has printed.
    const running = new Map();
    const withFailedTest = new Set();

    for (const { Action, Package, Test, Output = '' } of events.filter((event) => event.Package)) {
      const id = Test ? `${Package} > ${Test}` : Package;
      if (Action === 'start' || Action === 'run') running.set(id, '');
      if (running.has(id) && !framing.test(Output)) running.set(id, running.get(id) + Output);
      // A panic ends the package's process, so its later tests never run.
      if (Output.startsWith('panic: ')) problems.push(`${id}: ${Output.trim()}`);
      if (!Object.hasOwn(outcomes, Action)) continue;

      const message = Action === 'pass' ? undefined : running.get(id);
      running.delete(id);
      if (Test) tests.push({ id, group: Package, outcome: outcomes[Action], raw: Action, message });
      if (Action !== 'fail') continue;
      if (Test) withFailedTest.add(Package);
      else if (!withFailedTest.has(Package))
        problems.push(`${Package} failed outside its tests. ${compiler.join('') || message || ''}`);
    }
    // A benchmark has no event for its end.
    const unfinished = [...running.keys()].filter((id) => !id.includes(' > Benchmark'));
    problems.unshift(...unfinished.map((id) => `${id} did not finish.`));
    return { tests, incomplete: problems[0], time: events.find((event) => event.Time)?.Time };
  },
};

import { CannotTry, scenarios } from './scenarios.mjs';

// Runs each scenario against the service on PORT, and prints a report in this project's own JSON shape.
async function call(method, path, body, headers) {
  const url = `http://127.0.0.1:${process.env.PORT ?? 3000}${path}`;
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
  return { ...(await response.json()), status: response.status };
}

const api = {
  call,
  free: async () => (await call('GET', '/seats')).free,
  hold: (seats, headers) => call('POST', '/holds', { seats }, headers),
  release: (id) => call('DELETE', `/holds/${id}`),
};

async function attempt(run) {
  try {
    await run(api);
    return { result: 'ok' };
  } catch (error) {
    if (error instanceof CannotTry) return { result: 'untried', needs: error.needs, why: error.message };
    process.exitCode = 1;
    return { result: 'wrong', why: error.message };
  }
}

const report = [];
for (const { run, ...scenario } of scenarios) report.push({ ...scenario, ...(await attempt(run)) });
console.log(JSON.stringify({ scenarios: report }, null, 2));

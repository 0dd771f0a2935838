import type { TargetReport } from '../../model/report.ts';
import official, {
  claimableAreas,
  fitOfficial,
  namesServer,
  officialTarget,
  reportFailedTrial,
  scoredProtocols,
} from '../mcp/setup.ts';
import { protocolSetting, type Draft, type DraftClaim, type Setup } from '../setup.ts';
import { runSupportedVersions } from './supported-versions.ts';

const descriptions: Record<string, string> = {
  Tools: 'Its tools are listed with valid schemas. Only the calls that verdicts.yaml names are made.',
};

/** The official suite has scenarios for 2025-06-18 too, and next to none for older versions. */
function officialVersions(supported: string[]): string[] {
  const scored = supported.filter((version) => scoredProtocols.includes(version));
  return scored.length > 0 ? scored : supported.filter((version) => version === '2025-06-18');
}

function claimsOf(reports: TargetReport[]): DraftClaim[] {
  return claimableAreas(reports).map(([title]) => ({
    title,
    description: descriptions[title],
    evidence: [{ target: 'spec', group: title }],
  }));
}

/** Requires each listing to pass. A server that stops declaring a capability skips its rules, and would stay green. */
function requiredOf(reports: TargetReport[]): Draft['required'] {
  const hasPassed = (id: string) =>
    reports.every(({ scenarios }) => scenarios.some((each) => each.id === id && each.verdict === 'passed'));
  return ['tools', 'resources', 'prompts']
    .filter((capability) => hasPassed(`${capability}-list`))
    .map((capability) => ({
      target: 'spec',
      scenario: `${capability}-list`,
      reason: `The server offers ${capability}.`,
    }));
}

/** Merges the two suites' claims on the same area. */
function joined(claims: DraftClaim[]): DraftClaim[] {
  return [...Map.groupBy(claims, ({ title }) => title)].map(([title, same]) => ({
    title,
    description: same[0]?.description,
    evidence: same.flatMap(({ evidence }) => evidence),
  }));
}

export default {
  subjects: {
    'An MCP server that a command starts, over HTTP': [
      { key: 'start', message: 'Which command starts it? It gets PORT.', placeholder: 'python server.py' },
      {
        key: 'url',
        message: 'Where does it listen?',
        placeholder: 'http://127.0.0.1:${PORT}/mcp',
        isOptional: true,
      },
    ],
    'An MCP server over stdio': [
      { key: 'stdio', message: 'Which command starts it?', placeholder: './server --stdio' },
    ],
    'An MCP server that is already running': [
      { key: 'url', message: 'At which URL?', placeholder: 'http://127.0.0.1:3000/mcp' },
    ],
  },
  comments: {
    calls: 'The only real tools that are run, such as { tool: count_words, arguments: { text: two words } }.',
  },

  draft(given, isChosen): Draft {
    const server = officialTarget(given);
    // Only the official suite tests a client, or has results to ingest.
    if (!isChosen && (server.role !== 'server' || !namesServer(server))) return official.draft(given);
    const { format, role, ...connection } = server;
    const spec = { format: 'mcp-spec', subject: 'server', role: given.role, ...connection, calls: [] };
    const protocols = officialVersions([server.protocol ?? []].flat());
    const both = !isChosen && protocols.length > 0;
    return {
      targets: { spec, ...(both && { server: { ...server, protocol: protocolSetting(protocols) } }) },
      claims: [{ title: 'The specification’s MUSTs', evidence: [{ target: 'spec' }] }],
    };
  },

  async fit(draft, trial, named): Promise<Draft> {
    const { spec, server } = draft.targets;
    if (!spec) return official.fit(draft, trial, named);
    console.log('Trying the server, to see which versions it speaks and what can be tested…');
    const runs = await runSupportedVersions((version) => trial('spec', spec, version), named);
    const reports = runs.map(({ report }) => report).reverse();
    const complete = reports.filter(({ incomplete }) => !incomplete);
    if (complete.length === 0) {
      reportFailedTrial(reports.at(-1)?.incomplete?.detail, spec);
      return draft;
    }
    const supported = reports.flatMap(({ protocol }) => protocol ?? []);
    if (!named) console.log(`It speaks ${supported.join(', ')}.`);
    const broken = new Set(
      complete.flatMap(({ scenarios }) =>
        scenarios.flatMap(({ id, scored, verdict }) => (scored && verdict === 'failed' ? id : [])),
      ),
    );
    if (broken.size > 0)
      console.log(
        `It fails ${[...broken].join(', ')}. Correct the server or, after a run, use \`verdicts baseline\`.`,
      );

    const fitted = server && (await fitOfficial(server, trial, officialVersions(supported)));
    const more = fitted && 'targets' in fitted ? fitted : undefined;
    if (server && !more) console.log('The official suite can test nothing on it, and is left out.');
    return {
      targets: { spec: { ...spec, protocol: protocolSetting(supported) }, ...more?.targets },
      claims: joined([...claimsOf(complete), ...(more?.claims ?? [])]),
      excused: more?.excused,
      required: requiredOf(complete),
    };
  },
} satisfies Setup;

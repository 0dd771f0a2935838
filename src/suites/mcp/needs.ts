import type { CheckFact } from '../../model/facts.ts';
import type { SeenRequest } from './observations.ts';

/** What a check cannot test a server without. */
export interface Needs {
  capabilities: string[];
  /** The requests whose answers it rests on. */
  requests: SeenRequest[];
}

const capabilityOfMethod: [RegExp, string][] = [
  [/^resources\/(?:un)?subscribe$/, 'resources.subscribe'],
  [/^resources\//, 'resources'],
  [/^tools\//, 'tools'],
  [/^prompts\//, 'prompts'],
  [/^logging\//, 'logging'],
  [/^completion\//, 'completions'],
];

const extensionOfScenario: [RegExp, string][] = [
  [/^tasks-/, 'extensions.io.modelcontextprotocol/tasks'],
  [/^sep-2640-/, 'extensions.io.modelcontextprotocol/skills'],
];

/** The tool behind each check of `server-stateless` that has one. The others test the protocol alone. */
const statelessTools: [RegExp, string][] = [
  [/-rejects-undeclared-capability$|-missing-capability-http-400$/, 'test_missing_capability'],
  [/-no-independent-requests-on-stream$/, 'test_streaming_elicitation'],
  [/-no-log-without-loglevel$/, 'test_logging_tool'],
  [/-honors-notification-filter$|-sends-tools-list-changed-/, 'test_trigger_tool_change'],
  [/-sends-prompts-list-changed-/, 'test_trigger_prompt_change'],
];

function lookUp(table: [RegExp, string][], key: string): string[] {
  return table.flatMap(([pattern, value]) => (pattern.test(key) ? value : [])).slice(0, 1);
}

/** Most scenarios are one exchange. These mix checks that need a fixture with checks that do not. */
function requestsBehind(scenario: string, { id, name = '' }: CheckFact, all: SeenRequest[]): SeenRequest[] {
  switch (scenario) {
    case 'server-stateless':
      return all.filter(({ method, name: tool = '' }) =>
        method === 'subscriptions/listen'
          ? /subscription|notification-filter/.test(id)
          : lookUp(statelessTools, id).includes(tool),
      );
    case 'caching':
      return all.filter(({ method }) => id === `sep-2549-${method.replaceAll('/', '-')}-caching-hints`);
    case 'http-header-validation':
      return all.filter(({ method }) => method !== 'tools/call' || /NameHeader|Whitespace/.test(name));
    case 'input-required-result-unsupported-methods':
    case 'server-session-lifecycle':
      return [];
    case 'sep-2164-resource-not-found':
      // It asks for an absent resource on purpose.
      return all.map(({ method, answer }) => ({ method, answer }));
    default:
      return all;
  }
}

export function needsOf(scenario: string, check: CheckFact, all: SeenRequest[]): Needs {
  const requests = requestsBehind(scenario, check, all);
  const ofRequests = requests.flatMap(({ method }) => lookUp(capabilityOfMethod, method));
  const isRead = check.id === 'sep-2549-resources-read-caching-hints';
  return {
    capabilities: [...lookUp(extensionOfScenario, scenario), ...ofRequests, ...(isRead ? ['resources'] : [])],
    requests,
  };
}

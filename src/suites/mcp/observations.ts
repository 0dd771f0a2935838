import { z } from 'zod';
import { exchangeSchema } from '../../model/facts.ts';
import { exitSchema } from '../../model/run.ts';
import { recordedReasonSchema } from '../../model/verdict.ts';

// What the witness saw. These shapes are stored: add optional fields only.

const requestSchema = z.object({
  method: z.string(),
  /** The tool, prompt or fixture resource that it asked for. */
  name: z.string().optional(),
  /** Whether the server listed that. Absent when its listing could not be read. */
  listed: z.boolean().optional(),
  /** `held`: the witness did not send it on. `overdue`: no answer came in time. `none`: no answer, for another reason. */
  answer: z.enum(['result', 'tool-error', 'error', 'held', 'overdue', 'none']),
  /** The answer had not begun after half a second, or when the suite gave up on it. */
  late: z.literal(true).optional(),
  /** Its HTTP status, when that was a refusal. */
  status: z.number().optional(),
});

const trafficSchema = z.object({
  /** Without duplicates. */
  requests: z.array(requestSchema),
  /** The version that `initialize` agreed on, when it was not the target's. */
  negotiated: z.string().optional(),
  /** Why the server was taken to be gone, if that happened during this scenario. */
  lost: recordedReasonSchema.optional(),
});

const serverSchema = z.object({
  role: z.literal('server'),
  /** `remote` is HTTPS, or a host other than localhost. */
  reach: z.enum(['localhost', 'remote', 'stdio']),
  /** As declared: `tools`, `resources.subscribe`, `extensions.io.modelcontextprotocol/tasks`. */
  capabilities: z.array(z.string()),
  /** The suite's own tools that the server lists. Absent when its listing could not be read. */
  fixtures: z.array(z.string()).optional(),
  /** Its tools take more than one page. */
  pagesTools: z.literal(true).optional(),
  /** Methods that refused a made-up name. A method is tried only if it gave a result for a name that is not listed. */
  refusesUnknown: z.array(z.string()),
  scenarios: z.record(z.string(), trafficSchema),
});

const clientRunSchema = z.object({
  exit: exitSchema,
  /** Whether it connected to the scenario's server. */
  connected: z.boolean(),
  /** Its last request, if it then crashed. */
  exchanges: z.array(exchangeSchema).optional(),
});

const clientSchema = z.object({
  role: z.literal('client'),
  scenarios: z.record(z.string(), clientRunSchema),
});

export const observationsSchema = z.discriminatedUnion('role', [serverSchema, clientSchema]);

export type SeenRequest = z.infer<typeof requestSchema>;
export type Traffic = z.infer<typeof trafficSchema>;
export type ServerObservations = z.infer<typeof serverSchema>;
export type ClientRun = z.infer<typeof clientRunSchema>;
export type ClientObservations = z.infer<typeof clientSchema>;
export type Observations = z.infer<typeof observationsSchema>;

import { z } from "zod";
import { INTERCOM_REGIONS } from "../connectors/helpdesk/helpdesk.ts";

const Sample = z.literal("sample");
const File = z.strictObject({ file: z.string() });

const Address = z
  .url({ protocol: /^https?$/, error: "expected a URL that starts with https://" })
  .refine(
    (url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url),
    "leave out any password or query: secrets go in the environment",
  );

const Loki = z.strictObject({
  loki: Address,
  // Anything after the braces could change what Backline's own filter means.
  selector: z
    .string()
    .regex(/^\{(?:[^{}"`]|"(?:[^"\\]|\\.)*"|`[^`]*`)+\}$/, "expected only a stream selector, such as '{app=\"api\"}'"),
  tenant: z
    .union([z.string().regex(/^[!-~]+$/, "expected a tenant id, with no spaces"), z.int().transform(String)])
    .optional(),
  customerLabel: z
    .string()
    .regex(/^[a-z_]\w*$/i, "expected a label's name, such as customer_id")
    .optional(),
  customerField: z.string().min(1).optional(),
});

const Variable = z
  .string()
  .regex(/^[A-Z_][A-Z0-9_]*$/, "expected the name of an environment variable, such as SENTRY_TOKEN, and not its value");

const McpToolRules = z.strictObject({
  readOnly: z.boolean().default(false),
  pin: z.record(z.string(), z.enum(["customer.id", "customer.name"])).default({}),
});

const McpServerSettings = z
  .strictObject({
    url: Address.optional(),
    tokenEnv: Variable.optional(),
    headersEnv: z.record(z.string().regex(/^[\w-]+$/), Variable).optional(),
    command: z.string().min(1).optional(),
    args: z.array(z.union([z.string(), z.number().transform(String)])).optional(),
    env: z.array(Variable, "expected a list of variables' names, such as [PATH, SENTRY_TOKEN]").optional(),
    tools: z.record(
      z.string().regex(/^[\w./-]{1,128}$/),
      z.preprocess((rules) => rules ?? {}, McpToolRules),
      "expected each tool by name, such as { search_issues: { readOnly: true } }",
    ),
    maxCharacters: z.int().min(100).max(50_000).default(4_000),
  })
  .refine(
    ({ url, tokenEnv, headersEnv, command, args, env }) =>
      url ? !(command || args || env) : command && !(tokenEnv || headersEnv),
    "expected either url, with tokenEnv or headersEnv, or command, with args and env",
  );
export type McpServerSettings = z.infer<typeof McpServerSettings>;

export const ConnectorSettings = z.strictObject({
  billing: z
    .union([Sample, z.literal("stripe"), File], {
      error: 'expected "stripe", "sample" or { file: PATH }. Keys go in the environment',
    })
    .nullish(),
  logs: z
    .union([Sample, File.extend({ customerField: z.string().min(1).optional() }), Loki], {
      error: `expected "sample", { file: PATH } or { loki: URL, selector: '{app="api"}' }, with the selector in quotes`,
    })
    .nullish(),
  status: z
    .union([Sample, File, z.strictObject({ statuspage: Address })], {
      error: 'expected "sample", { file: PATH } or { statuspage: URL }',
    })
    .nullish(),
  mcp: z
    .record(
      z.string().regex(/^[a-z][a-z0-9-]{0,29}$/),
      McpServerSettings,
      "expected servers named in lower-case letters, digits and -",
    )
    .nullish(),
  timeoutSeconds: z.number().positive().max(120).default(15),
  maxRecords: z.int().min(1).max(2_000).default(200),
});
export type ConnectorSettings = z.infer<typeof ConnectorSettings>;

const ZendeskSite = z
  .string()
  .regex(
    /^https:\/\/[a-z\d][a-z\d-]*\.zendesk\.com\/?$/i,
    "expected an address such as https://NAME.zendesk.com, with no path",
  );

export const HelpdeskSetting = z.union(
  [
    z.strictObject({ zendesk: ZendeskSite }),
    z.strictObject({ intercom: z.string().toLowerCase().pipe(z.enum(INTERCOM_REGIONS)) }),
  ],
  {
    error:
      "expected either { zendesk: https://NAME.zendesk.com } or { intercom: us }, eu or au. Secrets go in the environment",
  },
);
export type HelpdeskSetting = z.infer<typeof HelpdeskSetting>;

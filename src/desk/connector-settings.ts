import { z } from "zod";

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
  timeoutSeconds: z.number().positive().max(120).default(15),
  maxRecords: z.int().min(1).max(2_000).default(200),
});
export type ConnectorSettings = z.infer<typeof ConnectorSettings>;

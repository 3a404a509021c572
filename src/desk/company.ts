import { z } from "zod";

export const Company = z.strictObject({
  name: z.string().trim().min(1).max(100).optional(),
  voice: z.string().trim().min(1).max(2_000).optional(),
  language: z.string().trim().min(1).max(40).optional(),
  /** The desk's own email domains. An address at one of them is a colleague's, never a customer's. */
  domains: z.array(z.string().toLowerCase()).default([]),
});

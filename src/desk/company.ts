import { z } from "zod";

export const Company = z.strictObject({
  /** The desk's own email domains. An address at one of them is a colleague's, never a customer's. */
  domains: z.array(z.string().toLowerCase()).default([]),
});

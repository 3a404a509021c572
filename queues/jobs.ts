import { z } from "zod";

// Jobs carry ids only, so Redis never holds work that the journal lacks.

export const RunJob = z.strictObject({ ticketId: z.int(), runId: z.string() });
export type RunJob = z.infer<typeof RunJob>;

export const CardJob = z.strictObject({ ticketId: z.int() });
export type CardJob = z.infer<typeof CardJob>;

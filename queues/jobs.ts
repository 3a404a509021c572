import { z } from "zod";

// Jobs carry ids only, so Redis never holds work that the journal lacks.

export const RunJob = z.strictObject({ ticketId: z.int(), runId: z.string() });
export type RunJob = z.infer<typeof RunJob>;

export const RemedyJob = z.strictObject({ ticketId: z.int(), escalationId: z.string() });
export type RemedyJob = z.infer<typeof RemedyJob>;

export const PostsJob = z.strictObject({ ticketId: z.int() });
export type PostsJob = z.infer<typeof PostsJob>;

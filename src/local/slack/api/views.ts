import type { z } from "zod";
import { LIMITS } from "../block-kit/limits.ts";
import { BOT, newId, TEAM } from "../ids.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import type { ViewIdentity } from "../types.ts";

/** A modal or a Home tab as Slack keeps it, if Slack would accept it. */
export function acceptView<T>(schema: z.ZodType<T>, definition: unknown, id: string): T & ViewIdentity {
  const view = parseOrRefuse(schema, definition, "invalid_arguments", "view");
  if (Buffer.byteLength(JSON.stringify(definition)) > LIMITS.viewBytes) throw new Refusal("view_too_large");
  return { ...view, id, hash: newId(), team_id: TEAM.id, app_id: BOT.appId, bot_id: BOT.botId };
}

import type { KnownBlock } from "@slack/types";
import type { EscalationOf } from "../../ticket/escalation.ts";
import { isUnfinished } from "../../ticket/runs.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { ToolCall } from "../../ticket/tool-calls.ts";
import { escaped } from "../mrkdwn.ts";
import { section } from "./blocks.ts";

/** Rich text is shown as it is, where mrkdwn would let an argument format itself, hide a link or mention someone. */
export function callBlocks(reason: string, call: ToolCall): KnownBlock[] {
  const text = call.arguments;
  return [
    section(`${escaped(reason)} The arguments are exactly:`),
    { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }] },
  ];
}

const RESULTS = { succeeded: "was made", failed: "failed", unknown: "was sent, and its result is unknown" };

/** What has become of an approved call. */
export function callProgress(
  ticket: Ticket,
  { id, sent, revision }: EscalationOf<"approval">,
  { tool }: ToolCall,
): string {
  const named = `The call to ${escaped(tool)}`;
  if (sent) return `${named} ${sent.result ? RESULTS[sent.result.status] : "has been sent"}.`;
  const awaited = ticket.runs.some((run) => isUnfinished(run) && run.waits.some((wait) => wait.escalationId === id));
  return `${named} ${awaited && revision === ticket.revision ? "is not made yet" : "was not made: things changed first"}.`;
}

import type { KnownBlock } from "@slack/types";
import type { ActionOf, Remedy } from "../../ticket/actions/index.ts";
import type { Escalation } from "../../ticket/escalations/index.ts";
import { escaped } from "../mrkdwn.ts";
import { section } from "./blocks.ts";

/** Rich text is shown as it is, where mrkdwn would let an argument format itself, hide a link or mention someone. */
export function callBlocks(reason: string, call: ActionOf<"tool_call">): KnownBlock[] {
  const text = call.arguments;
  return [
    section(`${escaped(reason)} The arguments are exactly:`),
    { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }] },
  ];
}

const RESULTS = {
  succeeded: "was made",
  pending: "has been sent",
  failed: "failed",
  unknown: "was sent, and its result is unknown",
};

/** What has become of an approved call. */
export function callProgress({ target }: ActionOf<"tool_call">, remedy: Remedy | undefined): string {
  const named = `The call to ${escaped(target)}`;
  const [step] = remedy?.steps ?? [];
  if (step?.started) return `${named} ${step.result ? RESULTS[step.result.status] : "has been sent"}.`;
  return `${named} ${remedy?.ending === null ? "is not made yet" : "was not made: things changed first"}.`;
}

/** The call that this escalation asks an approver about, if it is about one. */
export function callIn(escalation: Escalation): ActionOf<"tool_call"> | undefined {
  return escalation.kind === "approval" ? escalation.actions.find((action) => action.type === "tool_call") : undefined;
}

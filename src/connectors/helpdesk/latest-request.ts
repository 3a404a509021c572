import type { HelpdeskMessage, HelpdeskTicket } from "./helpdesk.ts";

export interface LatestRequest {
  /** The customer's messages since an agent last replied in public. Empty when the agent had the last word. */
  request: HelpdeskMessage[];
  /** The rest of what the customer has seen. */
  earlier: HelpdeskMessage[];
  /** Private notes, without Backline's own. */
  notes: HelpdeskMessage[];
}

/** A bot's reply answers nothing: most only say that the message has arrived. */
export function latestRequest({ messages }: Pick<HelpdeskTicket, "messages">): LatestRequest {
  const others = messages.filter(({ isOurs }) => !isOurs);
  const conversation = others.filter(({ isPrivate }) => !isPrivate);
  const lastReply = conversation.findLastIndex(({ from }) => from === "agent");
  const isUnanswered = ({ from }: HelpdeskMessage, index: number): boolean => from === "customer" && index > lastReply;
  return {
    request: conversation.filter(isUnanswered),
    earlier: conversation.filter((message, index) => !isUnanswered(message, index)),
    notes: others.filter(({ isPrivate }) => isPrivate),
  };
}

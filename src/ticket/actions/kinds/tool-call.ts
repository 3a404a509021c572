import { z } from "zod";
import { ERASED } from "../../state.ts";
import type { ActionKind } from "../action-kind.ts";

const ToolCall = z.object({
  type: z.literal("tool_call"),
  /** The tool, as `server.tool`. */
  target: z.string(),
  /** The JSON that the approver is shown, and that is sent. */
  arguments: z.string(),
});

export const toolCall: ActionKind<z.infer<typeof ToolCall>, "mcp"> = {
  schema: ToolCall,
  provider: "mcp",
  forApprover: ({ target }) => `Call ${target}`,
  consequences: () => [],
  forCustomer: () => null,
  choice: "Call a tool",
  stem: "call",
  amount: null,
  worth: () => null,
  chargedAt: () => null,
  allowedBy: () => undefined,
  identity: (call) => [call.type, call.target, call.arguments],
  erased: ({ type, target }) => ({ type, target, arguments: ERASED }),
  hasPrivateResult: true,
  mayBeResent: false,
  followDays: 0,
};

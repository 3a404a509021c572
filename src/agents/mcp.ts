import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { SetupError } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import { type Approval, remedyOf, type StepResult, standingApproval } from "../ticket/actions/index.ts";
import type { CustomerMatch } from "../ticket/intake/index.ts";
import { findRun } from "../ticket/lookups.ts";
import { actionsOf } from "../ticket/plans/index.ts";
import type { ActionRequest } from "../ticket/runs/index.ts";
import type { Ticket } from "../ticket/state.ts";
import {
  type Arguments,
  exactJson,
  factFrom,
  inputFault,
  isPinned,
  type McpTool,
  offerOf,
  withPins,
} from "../tools/mcp.ts";
import { inputForServer } from "../tools/mcp-names.ts";
import type { ForeignOffer } from "../tools/tool.ts";
import { type Conversation, callsTo } from "./conversation.ts";
import { type Lookup, lookupFailed, observe, refused } from "./lookups.ts";
import type { Link } from "./roles/colleagues.ts";

/** What a Slack message can show whole. Nobody is asked to approve what they cannot read. */
const MAX_ARGUMENTS_LENGTH = 2_800;
const MAX_REQUESTS_PER_TOOL = 3;

const Input = z.record(z.string(), z.unknown());

/** One call by a model. `input` is what it wrote, under the server's names, and `sending` is that with the pinned arguments. */
interface Use {
  tool: McpTool;
  callId: string;
  input: Arguments;
  sending: Arguments;
  conversation: Conversation;
}

interface Setting {
  link: Link;
  customer: CustomerMatch | null;
  log: Log;
}

/** Asks each server to describe its tools. `missing` names the servers and tools that this run must do without. */
export async function mcpOffers(
  tools: readonly McpTool[],
  log: Log,
): Promise<{ offers: ForeignOffer[]; missing: string[] }> {
  const servers = [...new Set(tools.map(({ server }) => server))];
  const listings = await Promise.allSettled(servers.map((server) => server.definitions()));
  const offers: ForeignOffer[] = [];
  const faults = new Map<string, unknown>();
  for (const tool of tools) {
    const listing = listings[servers.indexOf(tool.server)];
    const definition = listing?.status === "fulfilled" ? listing.value.get(tool.remoteName) : undefined;
    if (listing?.status === "rejected") faults.set(tool.serverName, listing.reason);
    else if (!definition || definition instanceof SetupError) faults.set(tool.label, definition);
    else offers.push(offerOf(tool, definition));
  }
  for (const [tool, error] of faults) log.warn({ error, tool }, "A lookup failed");
  return { offers, missing: [...faults.keys()] };
}

/** Safe to repeat, as it is after a crash, and whenever a parked run resumes. */
export async function callMcpTool(
  tool: McpTool,
  call: Anthropic.ToolUseBlockParam,
  conversation: Conversation,
  { link, customer, log }: Setting,
): Promise<Lookup | ActionRequest> {
  const offer = conversation.request.tools?.find((one) => "input_schema" in one && one.name === tool.name);
  const { data: written } = Input.safeParse(call.input);
  if (!written || !offer || !("input_schema" in offer)) return refused(conversation, "invalid input: give an object.");
  const fault = inputFault(tool, written, offer);
  if (fault) return refused(conversation, `invalid input: ${fault}`);

  const input = inputForServer(written, offer.input_schema);
  const account = customer?.status === "found" ? customer.customer : undefined;
  if (isPinned(tool) && !account) return refused(conversation, "not checked: no account was identified.");
  const use = { tool, callId: call.id, input, sending: account ? withPins(tool, input, account) : input, conversation };
  return tool.readOnly ? read(use, log) : actOnApproval(use, link);
}

async function read({ tool, input, sending, conversation }: Use, log: Log): Promise<Lookup> {
  const { label, server, remoteName } = tool;
  try {
    const { text, cutOff, isError } = await server.read(remoteName, sending);
    // The tool's complaint may say how to mend the call. It is no evidence, and stays out of the log.
    if (isError) return refused(lookupFailed(conversation, label).conversation, `not checked: it answered: ${text}`);

    const notChecked = conversation.notChecked.filter((subject) => subject !== label);
    const gap = `Only the start of an answer from ${label} was read.`;
    return observe({ ...conversation, notChecked }, [{ fact: factFrom(tool, input, text), ...(cutOff && { gap }) }]);
  } catch (error) {
    log.warn({ error, tool: label }, "A lookup failed");
    return lookupFailed(conversation, label);
  }
}

/** The run asks for the call and parks. The remedy's job sends it once it is approved, and the run then reads the result. */
async function actOnApproval(use: Use, link: Link): Promise<Lookup | ActionRequest> {
  const { tool, callId, conversation } = use;
  const ticket = await link.ticket();
  if (!tool.server.act || !ticket.mayAct) return notDone(use, "it needs an approver in your own Slack");

  const action = { type: "tool_call", target: tool.label, arguments: exactJson(use.sending, 2) } as const;
  const approval = standingApproval(ticket, findRun(ticket, link.run.id) ?? link.run, action);
  if (!approval) {
    const objection = objectionTo(use, action.arguments, ticket);
    return objection ? refused(conversation, `denied by policy: ${objection}`) : { callId, action };
  }

  const remedy = remedyOf(ticket, approval.id);
  const isPending = approval.status === "open" || remedy?.ending === null;
  return isPending ? { callId, action } : outcomeOf(use, approval, remedy?.steps[0]?.result);
}

function objectionTo({ tool, callId, conversation }: Use, json: string, ticket: Ticket): string | undefined {
  if (json.length > MAX_ARGUMENTS_LENGTH)
    return `arguments for approval are at most ${MAX_ARGUMENTS_LENGTH} characters.`;
  if (callsTo(tool.name, conversation.request).indexOf(callId) >= MAX_REQUESTS_PER_TOOL)
    return `at most ${MAX_REQUESTS_PER_TOOL} calls to a tool that needs approval.`;
  // In other words it would still be a retry.
  const unknown = actionsOf(ticket).some(({ action, status }) => action.target === tool.label && status === "unknown");
  return unknown ? "an earlier call to this tool may have run, and a person is looking into it." : undefined;
}

function outcomeOf(use: Use, { decided }: Approval, result: StepResult | null | undefined): Lookup {
  const { tool, input, conversation } = use;
  if (decided?.decision.type === "reject") {
    const seen = notDone(use, "an approver rejected it");
    return { ...seen, text: `${seen.text}\nTheir reason: ${decided.decision.reason}`.toWellFormed() };
  }
  if (!result) return notDone(use, "nobody approved it in time");
  if ("receipt" in result) return observe(conversation, [{ fact: factFrom(tool, input, result.receipt) }]);

  const words = `The call to ${tool.label} ${result.status === "failed" ? "failed" : "may or may not have run"}.`;
  return setback(use, `${words} ${result.reason}`, words);
}

function notDone(use: Use, why: string): Lookup {
  const words = `${use.tool.label} was not called: ${why}.`;
  return setback(use, words, words);
}

/** The card says so whatever the model goes on to report. */
function setback({ tool, input, conversation }: Use, value: string, gap: string): Lookup {
  return { ...observe(conversation, [{ fact: factFrom(tool, input, value), gap }]), failed: true };
}

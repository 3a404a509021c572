import type Anthropic from "@anthropic-ai/sdk";
import type { Log } from "../common/log.ts";
import type { Action } from "../ticket/report.ts";
import type { ToolContext } from "../tools/tool.ts";
import { callTool } from "../tools/toolbox.ts";
import { append, type Conversation, type Observation, permittedTools, startConversation } from "./conversation.ts";
import type { Role } from "./loop.ts";
import { type Briefing, briefingText, describeObservations, systemPrompt } from "./prompts.ts";
import { checkReport, ReportOutput } from "./report-check.ts";
import type { Specialist, Team } from "./team.ts";

/** Enough for any real investigation, and a bound on what one turn can cost a connector. */
const MAX_CALLS_PER_TURN = 8;

export interface Assignment extends Briefing {
  specialist: Specialist;
  /** For checking the report only. The specialist does not see it. */
  ticketText: string;
  done: Action[];
}

interface Lookup {
  conversation: Conversation;
  text: string;
  failed: boolean;
}

export function specialistRole(assignment: Assignment, { library, connectors }: Team, log: Log): Role {
  const { specialist, task, customer, now } = assignment;
  const customerId = customer?.status === "found" ? customer.customer.id : undefined;
  const context: ToolContext = { library, connectors, kb: specialist.kb, customerId, task, now };

  async function lookUp(conversation: Conversation, call: { name: string; input: unknown }): Promise<Lookup> {
    const result = await callTool(call, permittedTools(conversation), context);
    if (result.status === "refused") return { conversation, text: result.reason, failed: true };

    const notChecked = conversation.notChecked.filter((subject) => subject !== result.subject);
    if (result.status === "failed") {
      log.warn({ error: result.error, tool: call.name }, "A lookup failed");
      const text = `not checked: the ${result.subject} lookup failed. This does not mean that there is nothing.`;
      return { conversation: { ...conversation, notChecked: [...notChecked, result.subject] }, text, failed: true };
    }

    const observations = [...conversation.observations];
    const shown = result.evidence.map((evidence): Observation => {
      const seen = observations.find(
        ({ fact }) => fact.key === evidence.fact.key && fact.value === evidence.fact.value,
      );
      if (seen) return seen;
      const observation = { ...evidence, id: `o${observations.length + 1}` };
      observations.push(observation);
      return observation;
    });
    return {
      conversation: { ...conversation, observations, notChecked },
      text: describeObservations(shown),
      failed: false,
    };
  }

  return {
    situation: { role: "specialist", specialist, task },
    maxSendBacks: 2,

    async begin(engine) {
      const brief = {
        system: systemPrompt(specialist),
        output: ReportOutput,
        maxTokens: 4_000,
        maxTurns: specialist.turns,
      };
      let conversation = startConversation(engine, { ...specialist, ...brief });
      const fetched: string[] = [];
      for (const tool of specialist.tools.filter(({ needsCustomer }) => customerId !== undefined || !needsCustomer)) {
        const lookup = await lookUp(conversation, { name: tool.name, input: tool.prefetch(task) });
        conversation = lookup.conversation;
        fetched.push(`${tool.name}:\n${lookup.text}`);
      }
      return append(conversation, { role: "user", content: briefingText(assignment, fetched) });
    },

    async useTools(start, calls) {
      let conversation = start;
      const results: Anthropic.ToolResultBlockParam[] = [];
      for (const [index, call] of calls.entries()) {
        const lookup =
          index < MAX_CALLS_PER_TURN
            ? await lookUp(conversation, call)
            : { conversation, text: `denied by policy: at most ${MAX_CALLS_PER_TURN} calls a turn.`, failed: true };
        conversation = lookup.conversation;
        results.push({ type: "tool_result", tool_use_id: call.id, content: lookup.text, is_error: lookup.failed });
      }
      return append(conversation, { role: "user", content: results });
    },

    judge: (output, conversation) => checkReport(output, conversation, assignment),
  };
}

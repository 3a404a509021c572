import { AGENT_HEADER } from "../../src/agents/engines/claude.ts";
import { json, type Reply, toolCalls } from "./messages-api/replies.ts";
import { headersOf, type MessagesRequest, type Script } from "./messages-api/server.ts";

type Player = (request: MessagesRequest) => Reply | Promise<Reply>;

export function agentOf(request: MessagesRequest) {
  return String(headersOf(request)[AGENT_HEADER]);
}

/** A model that plays each agent with its own function. */
export function cast(players: Record<string, Player>): Script {
  return (request) => {
    const player = {
      reader: readsAs("detail"),
      reviewer: accepts,
      checker: findsNoFault,
      composer: joinsParts,
      ...players,
    }[agentOf(request)];
    if (!player) throw new Error(`Nobody plays ${agentOf(request)}.`);
    return player(request);
  };
}

/** Gives each reply once, and then the last for ever. */
export function inTurn(...players: Player[]): Player {
  let calls = 0;
  return (request) => (players[Math.min(calls++, players.length - 1)] as Player)(request);
}

export function plans(tasks: Record<string, string>, unowned = ""): Player {
  return () => json({ tasks: Object.entries(tasks).map(([agent, prompt]) => ({ prompt, agent })), unowned });
}

export function textOf(message: MessagesRequest["messages"][number] | undefined): string {
  if (typeof message?.content !== "object") return message?.content ?? "";
  return message.content
    .map((block) =>
      block.type === "tool_result" ? block.content : block.type === "text" && message.role === "user" ? block.text : "",
    )
    .join("\n");
}

/** Cites the first observation that holds these words, quoting them. */
export function cite(request: MessagesRequest, quote: string) {
  const observations = request.messages.flatMap((message) => textOf(message).split(/^(?=\[o\d+\] )/m));
  const id = observations.find((text) => text.startsWith("[o") && text.includes(quote))?.match(/o\d+/)?.[0];
  if (!id) throw new Error(`No observation holds "${quote}".`);
  return { quote, observation: id };
}

/** Reports an answer that cites the observations holding `quotes`. */
export function reports(quotes: string[], fields: object = {}): Player {
  return (request) =>
    json({
      verdict: "answered",
      citations: quotes.map((quote) => cite(request, quote)),
      recommendation: "Follow the article.",
      reply: "Here is what to do.",
      actions: [],
      confidence: "high",
      ...fields,
    });
}

export const accepts: Player = () => toolCalls({ name: "submit_review", input: { verdict: "accept", feedback: [] } });

export function readsAs(kind: string): Player {
  const meaning = { kind, bears_on_money: true, open_question: "", choice: "", queries: [], specialist: "" };
  return ({ messages }) => json({ replies: Array.from(textOf(messages[0]).matchAll(/<new_reply>/g), () => meaning) });
}

export const findsNoFault: Player = () => json({ unsupported: [], translation: "" });

const joinsParts: Player = ({ messages }) =>
  json({
    reply: Array.from(textOf(messages[0]).matchAll(/<part>\n(.*?)\n<\/part>/gs), ([, part]) => part).join("\n\n"),
  });

export const declines = reports([], { verdict: "out_of_scope", recommendation: "", reply: "" });

export const BILLING_TASK = "They were charged twice after upgrading.";
export const TECH_TASK = "Their order export is empty.";

export const findsDuplicate = reports(["Duplicate charge: INV-10426", "we refund the smaller charge"], {
  recommendation: "Refund the $49.00 on INV-10426 and cancel sub_acme_1.",
  reply: "Your old plan was still active after the upgrade.",
  actions: [
    { type: "refund", target: "INV-10426", amount: null },
    { type: "cancel_subscription", target: "sub_acme_1", amount: null },
  ],
});

export const findsFilter = reports(["finished with 0 rows", "the status filter is the usual cause"], {
  recommendation: "Export exp_7731 ran with the Archived filter.",
  reply: "Set Status to All and run the export again.",
});

/** A turn that does not end until the test lets it. */
export function held(player: Player) {
  const [started, released] = [gate(), gate()];
  function turn(request: MessagesRequest) {
    started.open();
    return released.passed.then(() => player(request));
  }
  return { turn, started: started.passed, release: released.open };
}

/** Holds whoever awaits `passed` until `open` is called. */
export function gate() {
  let open = () => {};
  const passed = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, passed };
}

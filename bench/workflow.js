// The work that every side does for a ticket, and the model that answers at once.
import { cp, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PACKAGE_DIR } from "../dist/src/common/package.js";

export const TASKS = { billing: "They were charged twice after upgrading.", tech: "Their order export is empty." };
const SEARCHES = ["refund policy", "export stuck in the queue"];
const REPLY = "Please follow the steps in the article, and write back if it happens again.";
const USAGE = { input_tokens: 900, output_tokens: 120 };

export function ticketText(number) {
  return `Customer ${number} wrote in. ${TASKS.billing} ${TASKS.tech}`;
}

/** The sample company's articles. Every side searches them by words, since the model's time would hide the machinery's. */
export async function writeDesk(concurrency = "{ default: 50 }") {
  const dir = await mkdtemp(join(tmpdir(), "backline-bench-"));
  await cp(join(PACKAGE_DIR, "kb"), join(dir, "kb"), { recursive: true });
  await writeFile(
    join(dir, "backline.yaml"),
    `search: { meaning: false }\nlimits: { dayUsd: 1000000 }\nconcurrency: ${concurrency}\n`,
  );
  return dir;
}

/** Triage plans both tasks. A specialist searches twice and reports on its first article. The checker finds no fault. */
export async function instantModel(agent, { messages }, searches = SEARCHES) {
  const says = (output) => ({
    stop_reason: "end_turn",
    content: [{ type: "text", text: JSON.stringify(output) }],
    usage: USAGE,
  });
  if (agent === "checker") return says({ unsupported: [], translation: "" });
  if (agent === "composer") return says({ reply: REPLY });
  if (agent === "triage")
    return says({
      tasks: Object.entries(TASKS).map(([agent, prompt]) => ({ prompt, queries: [prompt], agent })),
      unowned: "",
    });

  const turn = (messages.length - 1) / 2;
  if (turn < searches.length) {
    const search = { type: "tool_use", id: `call_${turn}`, name: "search_kb", input: { query: searches[turn] } };
    return { stop_reason: "tool_use", content: [search], usage: USAGE };
  }
  const [, quote] = /\[o1\] Article "[^"]+"[^\n]*?: ((?:\S+\s){8})/.exec(messages[0].content);
  return says({
    verdict: "answered",
    citations: [{ quote, observation: "o1" }],
    recommendation: "The article describes this, and says what to do about it.",
    reply: REPLY,
    confidence: "high",
  });
}

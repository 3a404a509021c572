// The same workflow as one flat graph. It makes the same model calls and searches, and code checks nothing.
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { searcherFor } from "../../dist/src/agents/retrieval.js";
import { loadDesk } from "../../dist/src/desk/desk.js";
import { instantModel, TASKS, ticketText } from "../workflow.js";
import { serve } from "./side.js";

const [deskDir, databaseUrl] = process.argv.slice(2);
const searcher = await searcherFor((await loadDesk(deskDir)).team);
const AGENTS = Object.keys(TASKS);

async function search(query, kb) {
  const [{ article, passage } = {}] = (await searcher.search(query, (one) => one.kb === kb)).hits;
  return article ? `[o1] Article "${article.title}": ${passage.text}` : "Nothing found.";
}

async function triage({ text }) {
  const { content } = await instantModel("triage", { messages: [{ role: "user", content: text }] });
  const { tasks } = JSON.parse(content[0].text);
  const opening = async ({ agent, prompt, queries: [query] }) => [
    agent,
    [{ role: "user", content: `${prompt}\n${await search(query, agent)}` }],
  ];
  return Object.fromEntries(await Promise.all(tasks.map(opening)));
}

const turnOf = (agent) => async (state) => {
  const { content } = await instantModel(agent, { messages: state[agent] });
  const [{ id, input }] = content;
  const results = input
    ? [{ role: "user", content: [{ type: "tool_result", tool_use_id: id, content: await search(input.query, agent) }] }]
    : [];
  return { [agent]: [{ role: "assistant", content }, ...results] };
};

async function outputOf(agent, content) {
  const reply = await instantModel(agent, { messages: [{ role: "user", content }] });
  return JSON.parse(reply.content[0].text);
}

const messages = () => Annotation({ reducer: (all, more) => [...all, ...more], default: () => [] });
const State = Annotation.Root({
  text: Annotation(),
  billing: messages(),
  tech: messages(),
  reports: Annotation(),
  checks: messages(),
  draft: Annotation(),
});

const graph = new StateGraph(State)
  .addNode("triage", triage)
  .addNode("merge", (state) => ({ reports: AGENTS.map((agent) => JSON.parse(state[agent].at(-1).content[0].text)) }))
  .addNode("compose", async ({ reports }) => ({ draft: (await outputOf("composer", JSON.stringify(reports))).reply }))
  .addNode("answer", async ({ draft }) => ({ checks: [await outputOf("checker", draft)] }));
for (const agent of AGENTS) {
  for (const turn of [1, 2, 3])
    graph
      .addNode(`${agent}${turn}`, turnOf(agent))
      .addEdge(turn === 1 ? "triage" : `${agent}${turn - 1}`, `${agent}${turn}`);
  const check = async (state) => ({ checks: [await outputOf("checker", state[agent].at(-1).content[0].text)] });
  graph.addNode(`${agent} check`, check).addEdge(`${agent}3`, `${agent} check`);
}
graph
  .addEdge(START, "triage")
  .addEdge(
    AGENTS.map((agent) => `${agent} check`),
    "merge",
  )
  .addEdge("merge", "compose")
  .addEdge("compose", "answer")
  .addEdge("answer", END);

const checkpointer = PostgresSaver.fromConnString(databaseUrl);
await checkpointer.setup();
const app = graph.compile({ checkpointer });

serve(async (number) => {
  const { draft } = await app.invoke(
    { text: ticketText(number) },
    { configurable: { thread_id: String(number) }, durability: "sync" },
  );
  if (!draft) throw new Error(`Ticket ${number} was not answered.`);
});

import { expect, test } from "vitest";
import { renderMessage } from "../../../src/local/slack/block-kit/render.ts";
import { homeView } from "../../../src/slack/draw/overview.ts";
import { usageOf } from "../../../src/ticket/budget/index.ts";
import { awaitingApproval, handedOver, proposes, refund, triaged } from "../cases.ts";
import { AGENT, FINANCE, LEAD } from "../posted.ts";

function home(tickets: ReturnType<typeof handedOver>[], userId: string) {
  const [{ controls, rendering } = expect.unreachable()] = tickets;
  const open = tickets.map(({ state }, index) => ({ id: index + 1, ticket: state() }));
  const overview = { open: open.length, waiting: open.length, stamp: 0, today: usageOf([]), pausedBy: undefined };
  const view = homeView({ open, overview, viewer: { userId, standing: "member", controls }, slack: rendering().slack });
  const [yours = "", others = ""] = renderMessage(view as never).split(/^(?:Open tickets.*|Today)$/m);
  return { yours, others, refs: [yours, others].map((list) => list.match(/BL-\d+/g)?.join(" ")) };
}

test("Home shows each person what waits for them, and whose turn it is on the rest", () => {
  const tickets = [awaitingApproval(), awaitingApproval({ billing: proposes(refund(1_490)) }), handedOver()];

  expect(home(tickets, LEAD).refs).toEqual(["BL-1 BL-3", "BL-2"]);
  expect(home(tickets, FINANCE).refs).toEqual(["BL-1 BL-2 BL-3", undefined]);
  expect(home(tickets, AGENT).refs).toEqual(["BL-3", "BL-1 BL-2"]);
  expect(home(tickets, AGENT).others).toMatch(/for @U0LEAD since .+[\s\S]+for @U0FINANCE since/);
});

test("among very many tickets, the longest wait is first and the rest are counted", () => {
  const later = triaged(["billing"]);
  later.hoursPass(1);
  later.finish("billing", proposes(refund(49)));

  const { yours } = home([...Array(400).fill(later), awaitingApproval()], LEAD);

  expect(yours).toMatch(/^Waiting for you \(401\)\n.+BL-401[\s\S]+And 361 newer/);
});

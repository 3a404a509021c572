import { expect, test } from "vitest";
import { renderMessage } from "../../../src/local/slack/block-kit/render.ts";
import { homeView } from "../../../src/slack/draw/overview.ts";
import type { Tier } from "../../../src/ticket/actions/index.ts";
import { usageOf } from "../../../src/ticket/budget/index.ts";
import { awaitingApproval, handedOver, proposes, refund } from "../cases.ts";
import { AGENT, FINANCE, LEAD } from "../posted.ts";
import { IDENTITY } from "../screen.ts";

test("Home shows each person what waits for them, the open tickets and today's spend", () => {
  const tickets = [awaitingApproval(), awaitingApproval({ billing: proposes(refund(1_490)) }), handedOver()];
  const open = tickets.map(({ state }, index) => ({ id: index + 1, ticket: state() }));
  function home(userId: string, ...tiers: Tier[]) {
    const controls = {
      approvers: new Map(tiers.map((tier) => [userId, [tier]])),
      selfApproval: "alone",
      history: [],
    } as const;
    const view = homeView(
      { open, openCount: 3, today: usageOf([]), pausedBy: undefined },
      { userId, controls },
      IDENTITY,
    );
    const [yours, all, today] = renderMessage(view as never).split(/^(?:Open tickets|Today)$/m);
    return { yours: yours?.match(/BL-\d/g), all: all?.match(/BL-\d/g), today };
  }

  expect(home(LEAD, { upTo: { usd: 500 } }).yours).toEqual(["BL-1"]);
  expect(home(FINANCE, { upTo: null }).yours).toEqual(["BL-1", "BL-2"]);
  expect(home(AGENT)).toEqual({
    yours: ["BL-3"],
    all: ["BL-3", "BL-2", "BL-1"],
    today: expect.stringContaining("Today's spend: $0"),
  });
});

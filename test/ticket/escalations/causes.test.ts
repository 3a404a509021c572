import { describe, expect, test } from "vitest";
import { MAX_TICKET_CHARACTERS, type SpendLimit, THREAD_LIMITS } from "../../../src/ticket/budget/index.ts";
import { type Escalation, holdOnAccount, rulesOf } from "../../../src/ticket/escalations/index.ts";
import type { RunOutcome } from "../../../src/ticket/runs/index.ts";
import {
  approved,
  awaitingApproval,
  DUPLICATE,
  EMPTY_EXPORT,
  fails,
  findsDuplicate,
  findsFilter,
  handedOver,
  onGuessedAccount,
  rejects,
  triaged,
} from "../cases.ts";
import { type Posted, posted } from "../posted.ts";
import { declined, reported } from "../story.ts";

// Only release 0.1.0 opened that one.
type Cause = Exclude<Escalation["cause"], "old_charge">;

function after(ticket: Posted, act: (ticket: Posted) => unknown): Posted {
  act(ticket);
  return ticket;
}

const billingEnds = (outcome: RunOutcome) => after(triaged(["billing"]), ({ finish }) => finish("billing", outcome));
const spends = (limit: SpendLimit) => () => billingEnds({ kind: "over_budget", limit });

function outgrow(ticket: Posted) {
  for (let n = 0; n < THREAD_LIMITS.replies; n++) ticket.reply("Thanks", "remark");
  ticket.reply("There is more");
}

/** A ticket that waits on a person for each cause. A new cause does not compile until it has a story here. */
const REACH: Record<Cause, () => Posted> = {
  question: () => after(triaged(["tech"]), ({ parks }) => parks("tech", "Which month?")),
  confirm_account: () => after(onGuessedAccount(), ({ finish }) => finish("billing", findsDuplicate)),
  follow_up: () =>
    after(billingEnds(findsFilter), ({ when, reply }) =>
      when({ type: "AskPerson", replyTs: reply("Why?", "question").ts }),
    ),
  approval: awaitingApproval,
  conflict: () => awaitingApproval({ billing: reported([{ ...EMPTY_EXPORT, value: "It has 9 rows" }]) }),
  calls: spends("calls"),
  ticketUsd: spends("ticketUsd"),
  dayUsd: spends("dayUsd"),
  minutes: spends("minutes"),
  delegations: () => triaged(["billing", "tech"], { limits: { delegations: 1 } }),
  too_long: () => posted({ text: "word ".repeat(MAX_TICKET_CHARACTERS / 5 + 1) }),
  long_thread: () => after(posted(), outgrow),
  over_rate: () => posted({ overRate: true }),
  nobody: handedOver,
  unclear: () => after(posted(), ({ triage }) => triage([], { questionForCustomer: "Which page?" })),
  no_progress: () =>
    after(triaged(["billing"], { limits: { noProgress: 1 } }), ({ finish }) => finish("billing", declined)),
  unowned: () =>
    after(posted(), ({ triage, finish }) => {
      triage(["tech"], { unowned: "The contract" });
      finish("tech", findsFilter);
    }),
  threat: () => after(posted(), ({ triage }) => triage([], { threat: true })),
  incident: () =>
    after(posted(), ({ when, triage }) => {
      when({ type: "FollowIncident", id: 1, position: 1, reply: null, isOver: false, thread: null });
      triage([]);
    }),
  failed: () => billingEnds(fails),
  needs_person: () => billingEnds(reported([DUPLICATE], { verdict: "needs_person" })),
  low_confidence: () => billingEnds(reported([DUPLICATE], { confidence: "low" })),
  rework: () =>
    after(awaitingApproval({ policy: { review: "money", maxRework: 0 } }), ({ finish }) =>
      finish("reviewer", rejects("billing", "No.")),
    ),
  expired: () => after(awaitingApproval(), ({ hoursPass }) => hoursPass(25)),
  lapsed: () => after(approved(), ({ remedyJob }) => remedyJob().ends("lapsed")),
  by_hand: () => after(approved(), ({ remedyJob }) => remedyJob().ends("by_hand")),
  action_failed: () => after(approved(), ({ carryOut }) => carryOut({ status: "failed", reason: "closed" })),
  action_unknown: () => after(approved(), ({ carryOut }) => carryOut({ status: "unknown", reason: "pending" })),
};

const CAUSES = Object.keys(REACH) as Cause[];

describe.for(CAUSES)("%s", (cause) => {
  const rules = rulesOf({ cause });

  function statusAfter(act: (ticket: Posted) => unknown) {
    return after(REACH[cause](), act)
      .state()
      .escalations.find((one) => one.cause === cause)?.status;
  }

  test(`is shown ${rules.hasOwnMessage ? "in a message of its own" : "on the card"}, and ${rules.isQuiet ? "not " : ""}in the escalations channel`, () => {
    const ticket = REACH[cause]();
    expect(ticket.open()).toMatchObject([{ cause, kind: rules.kind }]);
    const reason = ticket.open()[0]?.reason ?? "";
    const asks = (message: string) => /\[ (Answer|Approve…|Choose|Grant more|Resolve ticket) \]/.test(message);
    const [card = "", ...below] = ticket.thread();

    expect([asks(card), below.filter(asks).length]).toEqual(rules.hasOwnMessage ? [false, 1] : [true, 0]);
    expect(ticket.copies().filter(asks)).toHaveLength(rules.isQuiet ? 0 : 1);
    expect(below.some((message) => message.includes(`needs a person.\n${reason}`))).toBe(rules.alertsApprover);
  });

  test(rules.expires ? "expires" : "never expires", () => {
    expect(statusAfter(({ hoursPass }) => hoursPass(1_000))).toBe(rules.expires ? "expired" : "open");
  });

  test(`${rules.survivesClosing ? "survives" : "ends with"} a take-over or a deleted post`, () => {
    const status = rules.survivesClosing ? "open" : "withdrawn";

    expect(statusAfter(({ when }) => when({ type: "TakeOver", by: "U1" }))).toBe(status);
    expect(statusAfter(({ deletePost }) => deletePost())).toBe(status);
  });

  test(`${rules.survivesThreadLimit ? "survives" : "ends at"} the thread's limit`, () => {
    expect(statusAfter(outgrow)).toBe(rules.survivesThreadLimit ? "open" : "withdrawn");
  });

  test(`${rules.isUnsettled ? "survives" : "ends with"} erasure`, () => {
    expect(statusAfter(({ erase }) => erase())).toBe(rules.isUnsettled ? "open" : "withdrawn");
  });
});

// The stories above follow the table, so they would not notice a mistake in it.
test("only what holds work up expires, and only money in doubt outlives the ticket or holds the account", () => {
  const where = (rule: keyof ReturnType<typeof rulesOf>) => CAUSES.filter((cause) => rulesOf({ cause })[rule]);

  expect(where("expires")).toEqual(["question", "confirm_account", "approval"]);
  expect(where("hasOwnMessage")).toEqual(["question", "confirm_account", "follow_up", "approval"]);
  expect(where("survivesClosing")).toEqual(["by_hand", "action_failed", "action_unknown"]);
  expect(where("isUnsettled")).toEqual(["by_hand", "action_failed", "action_unknown"]);
  expect(CAUSES.filter((cause) => holdOnAccount(REACH[cause]().state(), "esc-1"))).toEqual(["action_unknown"]);
});

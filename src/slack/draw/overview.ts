import type { HomeView, KnownBlock } from "@slack/types";
import { counted, oneLine } from "../../common/words.ts";
import { authorityGap, type Controls } from "../../ticket/actions/index.ts";
import { describeUsage } from "../../ticket/budget/index.ts";
import type { Escalation } from "../../ticket/escalations/index.ts";
import { threadOf } from "../../ticket/intake/index.ts";
import { openEscalations } from "../../ticket/lookups.ts";
import { statusOf, type Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import type { Identity } from "../identity.ts";
import type { Overview } from "../inbox.ts";
import { escaped } from "../mrkdwn.ts";
import { context, label, section } from "./blocks.ts";
import { headline } from "./card.ts";
import { ASKING } from "./escalation.ts";
import { customerSuffix, threadLink } from "./render-context.ts";

/** For each list, within Home's 100 blocks. */
const MAX_ROWS = 40;
const EXCERPT_LENGTH = 160;

export function statusText({ open, openCount, today, pausedBy }: Overview): string {
  const waiting = open.filter(({ ticket }) => statusOf(ticket) === "escalated").length;
  return [
    pausedBy ? `Paused by ${escaped(pausedBy.name)}. \`/backline resume\` starts it again.` : "Backline is running.",
    `${counted(openCount, "open ticket")}, ${waiting} waiting on a person.`,
    `Today's spend: ${describeUsage(today)}.`,
  ].join("\n");
}

export interface Viewer {
  userId: string;
  controls: Controls;
}

/** An approval is for those who can give it. The rest are for whoever posted, and then for the approvers. */
function isFor({ userId, controls }: Viewer, ticket: Ticket, escalation: Escalation): boolean {
  const { author } = ticket;
  if (escalation.kind === "approval")
    return !authorityGap(userId, { approval: escalation, ticket, now: new Date(escalation.openedAt) }, controls);
  return (
    author === userId || (controls.approvers.has(userId) && (author === null || escalation.nudges.includes("backup")))
  );
}

export function homeView(overview: Overview, viewer: Viewer, identity: Identity): HomeView {
  const row = (id: number, ticket: Ticket, state: { icon: string; words: string }, about: string): KnownBlock => {
    const title = `${state.icon} *${threadLink(threadOf(ticket), identity, refOf(id))}* ${state.words}${customerSuffix(ticket)}`;
    return section(`${title}\n${escaped(oneLine(about, EXCERPT_LENGTH))}`);
  };
  const yours = overview.open.flatMap(({ id, ticket }) => {
    const escalations = openEscalations(ticket).filter((escalation) => isFor(viewer, ticket, escalation));
    return escalations.map(({ kind, reason }) => row(id, ticket, ASKING[kind], reason));
  });
  const paused = overview.pausedBy !== undefined;
  const all = overview.open
    .map(({ id, ticket }) => row(id, ticket, headline({ ticket, paused }), ticket.text))
    .reverse();

  return {
    type: "home",
    blocks: [
      ...list("Waiting for you", yours, yours.length, "Nothing is waiting for you."),
      ...list("Open tickets", all, overview.openCount, "No ticket is open."),
      { type: "header", text: label("Today") },
      section(statusText(overview)),
    ],
  };
}

function list(title: string, rows: readonly KnownBlock[], total: number, empty: string): KnownBlock[] {
  return [
    { type: "header", text: label(title) },
    ...(rows.length > 0 ? rows.slice(0, MAX_ROWS) : [context(empty)]),
    ...(total > MAX_ROWS ? [context(`And ${total - MAX_ROWS} more.`)] : []),
  ];
}

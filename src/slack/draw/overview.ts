import type { HomeView, KnownBlock } from "@slack/types";
import { counted, oneLine } from "../../common/words.ts";
import { authorityGap, type Controls } from "../../ticket/actions/index.ts";
import { describeUsage } from "../../ticket/budget/index.ts";
import { cardThreadOf } from "../../ticket/delivery/index.ts";
import { askedAt, type Escalation, rulesOf } from "../../ticket/escalations/index.ts";
import { openEscalations } from "../../ticket/lookups.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import type { Overview } from "../inbox.ts";
import type { Standing } from "../members.ts";
import { escaped } from "../mrkdwn.ts";
import { context, label, section, slackDate } from "./blocks.ts";
import { headline } from "./card.ts";
import { ASKING } from "./escalation.ts";
import { addressees } from "./notices.ts";
import { customerSuffix, incidentSuffix, type RenderContext, threadLink } from "./render-context.ts";

/** For each list, within Home's 100 blocks. */
const MAX_ROWS = 40;
const EXCERPT_LENGTH = 160;

const SHUT_OUT: Record<Exclude<Standing, "member">, string> = {
  guest: "Tickets are listed here for full members of the workspace. You can still work on them in their threads.",
  outsider: "Tickets are listed here for members of this organisation.",
  unknown: "Backline cannot check who you are, so it lists no tickets. The app needs the `users:read` scope.",
};

export function statusText({ open, waiting, today, pausedBy }: Overview): string {
  return [
    pausedBy ? `Paused by ${escaped(pausedBy.name)}. \`/backline resume\` starts it again.` : "Backline is running.",
    `${counted(open, "open ticket")}, ${waiting} waiting on a person.`,
    `Today's spend: ${describeUsage(today)}.`,
  ].join("\n");
}

interface Home {
  /** The open tickets that the viewer may see. */
  open: readonly { id: number; ticket: Ticket }[];
  overview: Overview;
  viewer: { userId: string; standing: Standing; controls: Controls };
  slack: RenderContext["slack"];
}

/** An approval is for those who can give it. A question is for whoever posted until it is overdue, and a lead can take on the rest. */
function isFor({ userId, controls }: Home["viewer"], ticket: Ticket, escalation: Escalation): boolean {
  if (escalation.kind === "approval")
    return !authorityGap(userId, { approval: escalation, ticket, now: new Date(escalation.openedAt) }, controls);
  if (rulesOf(escalation).isQuiet) return false;
  if (escalation.cause === "follow_up") return controls.approvers.has(userId);
  const isAuthors = escalation.kind === "question" && ticket.author !== null && !escalation.nudges.includes("backup");
  return ticket.author === userId || (controls.approvers.has(userId) && !isAuthors);
}

/** Both lists have the longest wait first. */
export function homeView({ open, overview, viewer, slack }: Home): HomeView {
  if (viewer.standing !== "member") return { type: "home", blocks: [section(SHUT_OUT[viewer.standing])] };

  const rows = open
    .map(({ id, ticket }) => {
      const waiting = openEscalations(ticket);
      const own = waiting.find((escalation) => isFor(viewer, ticket, escalation));
      const escalation = own ?? waiting[0];
      return {
        id,
        ticket,
        escalation,
        isYours: own !== undefined,
        since: escalation ? askedAt(escalation) : ticket.openedAt,
      };
    })
    .sort((a, b) => a.since.localeCompare(b.since));

  function draw({ id, ticket, escalation, isYours, since }: (typeof rows)[number]): KnownBlock {
    const { icon, words } =
      escalation && isYours ? ASKING[escalation.kind] : headline({ ticket, paused: overview.pausedBy !== undefined });
    const people =
      escalation?.cause === "incident"
        ? "the incident's reply"
        : escalation
          ? addressees({ ticket, slack, history: [] }, escalation, "first").join(" ") || "a person"
          : "Backline";
    const about = escalation?.kind === "approval" || escalation?.kind === "question" ? escalation.reason : ticket.text;
    return section(
      [
        `${icon} *${threadLink(cardThreadOf(ticket), slack.identity, refOf(id))}* ${words}${customerSuffix(ticket)}${incidentSuffix({ ticket, slack })}`,
        escaped(oneLine(about, EXCERPT_LENGTH)),
        `Waiting for ${isYours ? "you" : people} since ${slackDate(since)}`,
      ].join("\n"),
    );
  }

  function list(title: string, some: typeof rows, empty: string): KnownBlock[] {
    return [
      { type: "header", text: label(some.length > 0 ? `${title} (${some.length})` : title) },
      ...(some.length > 0 ? some.slice(0, MAX_ROWS).map(draw) : [context(empty)]),
      ...(some.length > MAX_ROWS ? [context(`And ${some.length - MAX_ROWS} newer.`)] : []),
    ];
  }

  return {
    type: "home",
    blocks: [
      ...list(
        "Waiting for you",
        rows.filter(({ isYours }) => isYours),
        "Nothing is waiting for you.",
      ),
      ...list(
        "Open tickets",
        rows.filter(({ isYours }) => !isYours),
        "No other ticket is open.",
      ),
      { type: "header", text: label("Today") },
      section(statusText(overview)),
    ],
  };
}

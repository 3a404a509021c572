import { z } from "zod";
import { WorkingHours } from "../common/working-hours.ts";
import { RemedyEvent } from "./actions/index.ts";
import { BudgetEvent, PinnedLimits } from "./budget/index.ts";
import { DeliveryEvent, Destination } from "./delivery/index.ts";
import { Deadlines, EscalationEvent } from "./escalations/index.ts";
import { event } from "./event-shape.ts";
import { EngineName, FactEvent } from "./facts/index.ts";
import { HelpdeskEvent, HelpdeskLink } from "./helpdesk/index.ts";
import { MembershipEvent } from "./incidents/index.ts";
import { IntakeEvent, Source } from "./intake/index.ts";
import { PeerQuestionEvent } from "./peer-questions/index.ts";
import { MODES, Plan, PlanEvent, Policy } from "./plans/index.ts";
import { PrivacyEvent } from "./privacy/index.ts";
import { ResponseEvent } from "./replies/index.ts";
import { RunEvent } from "./runs/index.ts";

/** What a ticket is given when it opens. The desk's settings are copied in, so a later change does not affect it. */
const Opening = z.object({
  text: z.string(),
  /** The id that an input file gave the ticket. */
  name: z.string().nullable(),
  source: Source,
  destinations: z.array(Destination),
  helpdesk: HelpdeskLink.optional(),
  /** It links to a ticket in a helpdesk that Backline cannot read. */
  isPreview: z.literal(true).optional(),
  /** The person who posted it. Null for an app. */
  author: z.string().nullable(),
  /** Whether approvers can be asked, and what they approve may be carried out. */
  mayAct: z.boolean(),
  /** The kinds of action that the billing provider has handlers for. Any other is left to a person. */
  performs: z.array(z.string()),
  engine: EngineName,
  mode: z.enum(MODES),
  team: z.array(z.string()),
  /** Its generalist runs on the small model, for a comparison. */
  onSmallModel: z.literal(true).optional(),
  /** A plan that a person wrote, which takes the place of triage's. */
  plan: Plan.optional(),
  policy: Policy,
  limits: PinnedLimits,
  deadlines: Deadlines,
  /** Absent: deadlines count clock time. */
  hours: WorkingHours.optional(),
  sampleRecords: z.boolean(),
  /** It came after the minute's limit on new tickets, so it is stored and handed to a person. */
  overRate: z.literal(true).optional(),
});
export type Opening = z.infer<typeof Opening>;

export const Event = z.discriminatedUnion("type", [
  // `startsAt` is its own position. Only a tombstone has one, since that goes on from where the erased journal ended.
  event("TicketOpened", { ...Opening.shape, startsAt: z.int().optional() }),
  IntakeEvent,
  PlanEvent,
  RunEvent,
  PeerQuestionEvent,
  BudgetEvent,
  EscalationEvent,
  RemedyEvent,
  FactEvent,
  HelpdeskEvent,
  MembershipEvent,
  ResponseEvent,
  DeliveryEvent,
  PrivacyEvent,
]);
export type Event = z.infer<typeof Event>;

/** An event as `decide` gives it and the journal stores it. `redraws` names the messages that it changes. */
export type Decided = Event & { redraws?: string[] };

/** An event as it is read back. */
export type Recorded = Decided & {
  /** In ISO 8601. */
  at: string;
  /** The upcaster added it, so it has no row and no position of its own. */
  implied?: true;
};

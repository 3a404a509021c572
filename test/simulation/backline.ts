import type { App } from "@slack/bolt";
import type { Job } from "../../queues/jobs.ts";
import { RetryLater } from "../../src/common/errors.ts";
import { createLog } from "../../src/common/log.ts";
import type { Desk } from "../../src/desk/desk.ts";
import { approversFrom } from "../../src/slack/approvers.ts";
import { take } from "../../src/slack/arrivals.ts";
import { readThread } from "../../src/slack/catch-up.ts";
import type { Slack } from "../../src/slack/delivery.ts";
import { listenForIncidents } from "../../src/slack/incidents/listen.ts";
import { arrivalOf } from "../../src/slack/intake.ts";
import { listenForDecisions } from "../../src/slack/listen/decisions.ts";
import { membersOf } from "../../src/slack/members.ts";
import { watchSharing } from "../../src/slack/sharing.ts";
import { Policy } from "../../src/ticket/plans/index.ts";
import { slackInbox } from "../../src/work/inbox.ts";
import { deliveryJob } from "../../src/work/jobs/delivery.ts";
import { incidentJob } from "../../src/work/jobs/incident.ts";
import { remedyJob } from "../../src/work/jobs/remedy.ts";
import { runJob } from "../../src/work/jobs/run.ts";
import type { Services } from "../../src/work/services.ts";
import { createTickets, type TicketsOptions } from "../../src/work/tickets.ts";
import { TIMINGS } from "../../src/work/timings.ts";
import { opening } from "../ticket/story.ts";
import { NoAnswer, type Send } from "./network.ts";
import { APPROVERS, type SpendLimits } from "./settings.ts";
import type { Billing } from "./stand-ins/billing.ts";
import type { Model } from "./stand-ins/model.ts";
import type { createQueue } from "./stand-ins/queue.ts";
import type { createRedis } from "./stand-ins/redis.ts";
import { ESCALATIONS, IDENTITY, type Workspace } from "./stand-ins/slack.ts";
import type { Store } from "./stand-ins/store.ts";
import type { World } from "./world.ts";

export interface Surroundings {
  desk: Desk;
  limits: SpendLimits;
  store: Store;
  bus: ReturnType<typeof createQueue>;
  redis: ReturnType<typeof createRedis>;
  workspace: Workspace;
  billing: Billing;
  model: Model;
}

export type Backline = ReturnType<typeof startBackline>;

const log = createLog("silent", { write() {} });

/** One process of the real bot, wired as `assembleBot` wires it, but to the stand-ins. */
export function startBackline({ violated }: World, around: Surroundings, send: Send) {
  const { desk, limits, store, bus, redis, workspace, billing, model } = around;
  const client = workspace.connect(send);
  const slack = {
    client,
    identity: IDENTITY,
    members: membersOf(client, IDENTITY),
    sharing: watchSharing(client),
    approvers: approversFrom(APPROVERS, client, log),
  } as Slack;
  const team = { ...desk.team, connectors: { billing: billing.connect(send) } };
  const shared = {
    db: store.connect(send),
    bus,
    blackboard: { write: async () => {} },
    lane: "slack",
    terms: opening({ engine: "claude", limits, policy: Policy.parse({}) }),
    timings: TIMINGS,
    log,
  };
  const services = {
    ...shared,
    ...redis,
    installation: "simulated",
    incidents: { rule: desk.settings.incidents, channel: ESCALATIONS },
    tickets: createTickets({ ...shared, shadow: { ...desk.settings.shadow, percent: 0 } } as TicketsOptions),
    memory: { relatedTo: async () => undefined },
    team: async () => team,
    engines: model.connect(send),
    readThread: (thread) => readThread(slack, thread),
    deskState: async () => ({ paused: false, articles: "" }),
    tellOperator: async () => {},
  } as unknown as Services;
  const inbox = slackInbox(services, {
    schedule: desk.settings.report,
    helpdesk: undefined,
    escalationsChannel: ESCALATIONS,
  });

  const listeners = new Map<string, (payload: object) => Promise<void>>();
  const app = { action: listeners.set.bind(listeners), view: listeners.set.bind(listeners) } as unknown as App;
  for (const listen of [listenForDecisions, listenForIncidents]) listen(app, slack, inbox);

  async function handle(job: Job, signal: AbortSignal) {
    if (job.type === "run") return runJob(job, services, signal);
    if (job.type === "remedy") return remedyJob(job, services);
    if (job.type === "delivery") return deliveryJob(job, desk.settings.slack, services, slack);
    if (job.type === "incident") return incidentJob(job, desk.settings.slack, services, slack);
    throw new Error(`The simulation has no worker for a ${job.type} job.`);
  }

  async function hear(envelope: object) {
    const arrival = arrivalOf(envelope, { identity: IDENTITY, channels: undefined });
    if (arrival) await take(arrival, slack, inbox);
  }

  /** Backline would only log a bug and try again, which could hide it. */
  function watched<Given extends unknown[]>(work: (...given: Given) => Promise<void> | undefined) {
    return async (...given: Given) =>
      work(...given)?.catch((error) => {
        if (!(error instanceof RetryLater || error instanceof NoAnswer || error.cause instanceof NoAnswer))
          violated("broken", error.stack);
        throw error;
      });
  }

  return {
    handle: watched(handle),
    hear: watched(hear),
    interact: watched((id: string, payload: object) => listeners.get(id)?.(payload)),
    sweep: watched(services.tickets.sweep),
  };
}

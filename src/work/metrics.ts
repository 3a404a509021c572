import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Route } from "../../queues/jobs.ts";
import { spendToday } from "../store/spend.ts";
import { shadowedId } from "../ticket/intake/index.ts";
import { statusOf } from "../ticket/state.ts";
import type { Services } from "./services.ts";
import { agentsOf } from "./tickets.ts";

/** Counters and the histogram are this process's own, to be summed. Gauges are the whole desk's, the same from any process. */
export function metricsOf({ db, bus, tickets, terms }: Services, canAskRedis: () => boolean): Registry {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  const opened = new Counter({ name: "backline_tickets_total", help: "Tickets opened.", registers });
  const escalations = new Counter({
    name: "backline_escalations_total",
    help: "Times that a person was asked.",
    labelNames: ["kind", "cause"],
    registers,
  });
  const latency = new Histogram({
    name: "backline_first_result_seconds",
    help: "From a ticket's arrival to its first answer or escalation.",
    buckets: [0.1, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320],
    registers,
  });
  tickets.onChange(({ before, ticket, events }) => {
    if (shadowedId(ticket) !== null) return;
    if (!before) opened.inc();
    for (const event of events)
      if (event.type === "EscalationOpened") escalations.inc({ kind: event.kind, cause: event.cause });

    const untouched = before?.round === 1 && before.escalations.every(({ status }) => status === "open");
    if (untouched && statusOf(before) === "working" && statusOf(ticket) !== "working")
      latency.observe((Date.now() - Date.parse(ticket.openedAt)) / 1_000);
  });

  const routes: Route[] = [
    ...agentsOf(terms).map((agent) => ({ type: "run", agent }) as const),
    ...(["shadow_run", "remedy", "delivery", "helpdesk", "incident"] as const).map((type) => ({ type })),
  ];
  // A gauge whose source is down is left out, so that the rest can still be scraped.
  new Gauge({
    name: "backline_queue_jobs",
    help: "Jobs in each queue.",
    labelNames: ["queue", "state"],
    registers,
    async collect() {
      this.reset();
      for (const { jobs, ...labels } of canAskRedis() ? await bus.depths(routes) : []) this.set(labels, jobs);
    },
  });
  new Gauge({
    name: "backline_spend_today_usd",
    help: "Spent or reserved on models in this UTC day.",
    labelNames: ["purpose"],
    registers,
    async collect() {
      this.reset();
      for (const { shadow, usd } of await spendToday(db).catch(() => []))
        this.set({ purpose: shadow ? "shadow" : "live" }, usd);
    },
  });
  return registry;
}

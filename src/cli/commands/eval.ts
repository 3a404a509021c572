import pMap from "p-map";
import { SetupError } from "../../common/errors.ts";
import { counted, listed } from "../../common/words.ts";
import { EvalBudget } from "../../compare/eval-budget.ts";
import { type ModeResult, type Rate, resultsOf, type Trial } from "../../compare/evaluation.ts";
import { score } from "../../compare/score.ts";
import { dollars } from "../../ticket/budget/index.ts";
import { MODES, type Mode } from "../../ticket/plans/index.ts";
import { type Asking, type AskingOptions, TICKETS_AT_ONCE, withAsking } from "../asking.ts";
import { type GoldRow, readGoldFile } from "../files/gold-file.ts";
import type { Host } from "../host.ts";

export async function evalCommand(
  file: string,
  options: AskingOptions & { maxUsd: number; json?: boolean },
  host: Host,
): Promise<void> {
  const { note, print, printJson } = host;
  const rows = await readGoldFile(host.locate(file));
  const { engine, ran } = await withAsking(options, host, rows.length * MODES.length, async (asking) => {
    warnOfUnknownLabels(rows, asking, host);
    return { engine: asking.engine, ran: await runRows(rows, asking, options.maxUsd) };
  });

  const finished = ran.filter((row) => !row.some(({ view }) => view.outage));
  const outages = ran.length - finished.length;
  const cause = ran.flat().find(({ view }) => view.outage)?.view.outage;
  if (outages > 0 && finished.length === 0) throw new SetupError(`No row could be scored. ${cause}`);
  if (outages > 0) note(`Left out ${counted(outages, "row")} that met an outage. ${cause}`);

  const stoppedAtCap = ran.length < rows.length;
  const modes = resultsOf(finished, MODES);
  if (stoppedAtCap)
    note(
      `Stopped at a spending limit after ${ran.length} of ${counted(rows.length, "row")}. Raise --max-usd, or limits.dayUsd, for the rest.`,
    );
  if (options.json) printJson({ file, engine, rows: finished.length, outages, stoppedAtCap, modes });
  else print([table(modes), ...notes(modes, engine === "rules"), ...modes.flatMap(failureList)].join("\n\n"));
}

/** A mistyped label would fail its rows in every mode, and look like the bot's fault. */
function warnOfUnknownLabels(rows: readonly GoldRow[], { desk: { team } }: Asking, { warn }: Host): void {
  const known = new Set([
    ...team.specialists.map(({ name }) => name),
    ...team.library.articles.map(({ id }) => id.toLowerCase()),
  ]);
  const named = rows.flatMap(({ labels: { specialists = [], articles = [] } }) => [...specialists, ...articles]);
  const unknown = [...new Set(named.filter((name) => !known.has(name.toLowerCase()) && !name.startsWith("learned-")))];
  if (unknown.length > 0) warn(`this desk has no specialist or article called ${listed(unknown.slice(0, 5))}.`);
}

/** Only rows that every mode finished, so that running out of money cannot favour one of them. */
async function runRows(rows: readonly GoldRow[], { ask, desk, engine }: Asking, maxUsd: number): Promise<Trial[][]> {
  const { limits } = desk.settings;
  const budget = new EvalBudget(engine === "claude" ? maxUsd : Infinity);
  let spentOut = false;

  async function trial({ labels, ...row }: GoldRow, mode: Mode): Promise<Trial | undefined> {
    const ticketUsd = await budget.draw(limits.ticketUsd);
    let unspent = ticketUsd;
    try {
      if (spentOut) return undefined;
      const view = await ask({ ...row, mode, limits: { ...limits, ticketUsd } });
      unspent -= view.usage.usd ?? ticketUsd;
      const cause = view.escalation?.cause;
      const starved = cause === "dayUsd" || (cause === "ticketUsd" && ticketUsd < limits.ticketUsd);
      spentOut ||= starved;
      return starved ? undefined : { view, score: score(view, labels) };
    } finally {
      budget.giveBack(unspent);
    }
  }

  const jobs = rows.flatMap((row) => MODES.map((mode) => () => trial(row, mode)));
  const trials = await pMap(jobs, (job) => job(), { concurrency: TICKETS_AT_ONCE });
  return rows
    .map((_, index) =>
      trials.slice(index * MODES.length, (index + 1) * MODES.length).filter((one) => one !== undefined),
    )
    .filter(({ length }) => length === MODES.length);
}

function table(modes: readonly ModeResult[]): string {
  const rate = ({ share, passed, judged }: Rate): string | undefined =>
    share === null ? undefined : `${share.toFixed(2)} (${passed}/${judged})`;
  const measures: [string, (result: ModeResult) => string | undefined][] = [
    ["", ({ mode }) => mode],
    ["Success", ({ success }) => rate(success)],
    ["  cited a required article", ({ citedAny }) => rate(citedAny)],
    ["  cited one, or offered it as closest", ({ foundAny }) => rate(foundAny)],
    ["  escalated when it must", ({ escalated }) => rate(escalated)],
    ["  recognised as no request", ({ noRequest }) => rate(noRequest)],
    ["Exactly the right specialists", ({ routing }) => rate(routing)],
    ["Calls a ticket", ({ calls }) => calls?.toFixed(2)],
    [
      "Tokens a ticket",
      ({ tokens, estimated }) => (tokens === null ? undefined : `${estimated ? "~" : ""}${Math.round(tokens)}`),
    ],
    ["  times single's", ({ timesSingle }) => timesSingle?.value.toFixed(2)],
    ["Dollars a ticket", ({ usd }) => (usd === null ? "unknown" : dollars(usd))],
    ["Median seconds of work", ({ medianSeconds }) => medianSeconds?.toFixed(2)],
  ];
  return measures
    .filter(([, of]) => modes.some((result) => of(result) !== undefined))
    .map(([name, of]) => [name.padEnd(31), ...modes.map((result) => (of(result) ?? "-").padEnd(17))].join("").trimEnd())
    .join("\n");
}

function notes(modes: readonly ModeResult[], byRules: boolean): string[] {
  const team = Object.entries(modes.find(({ mode }) => mode === "team")?.tokensByAgent ?? {});
  return [
    ...(team.length > 0
      ? [`The team's tokens a ticket: ${listed(team.map(([agent, tokens]) => `${agent} ${Math.round(tokens)}`))}.`]
      : []),
    ...(byRules ? ["No model ran. Tokens are estimates of what the same calls would take."] : []),
  ];
}

function failureList({ mode, failures }: ModeResult): string[] {
  const lines = failures.map(({ id, ref, faults }) => `  ${id === ref ? id : `${id} (${ref})`}: ${faults.join("; ")}`);
  return lines.length > 0 ? [[`Failures of ${mode}:`, ...lines].join("\n")] : [];
}

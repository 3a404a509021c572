import pMap from "p-map";
import { recording, replaying } from "../../agents/engines/recording.ts";
import { SetupError } from "../../common/errors.ts";
import { counted, listed } from "../../common/words.ts";
import { likenessTo } from "../../compare/against-sent.ts";
import { EvalBudget } from "../../compare/eval-budget.ts";
import { type Contender, resultsOf, type Trial } from "../../compare/evaluation.ts";
import { score } from "../../compare/score.ts";
import type { Question } from "../../work/ask.ts";
import { type Asking, type AskingOptions, type Rehearsal, TICKETS_AT_ONCE, withAsking } from "../asking.ts";
import { type GoldRow, readGoldFile } from "../files/gold-file.ts";
import { readRecording, startRecording } from "../files/recording-file.ts";
import type { Host } from "../host.ts";
import { evaluationText } from "../print/evaluation.ts";
import { solvedRows } from "../solved-tickets.ts";

interface EvalOptions extends AskingOptions {
  helpdesk?: number;
  maxUsd: number;
  modes: Contender[];
  record?: string;
  replay?: string;
  json?: boolean;
}

export async function evalCommand(file: string | undefined, options: EvalOptions, host: Host): Promise<void> {
  const { note, print, printJson } = host;
  const rows = await rowsToRun(file, options, host);
  const changed: string[] = [];
  const rehearsal = await rehearsalFor(options, host, (call) => changed.push(call));
  const total = rows.length * options.modes.length;
  const { engine, ran } = await withAsking({ ...options, rehearsal }, host, total, async (asking) => {
    warnOfUnknownLabels(rows, asking, host);
    return { engine: asking.engine, ran: await runRows(rows, asking, options) };
  });
  if (changed.length > 0) {
    const example = changed.toSorted()[0];
    note(
      `${counted(changed.length, "request")} differed from the recording, such as ${example}. A model might now reply otherwise.`,
    );
  }

  const finished = ran.filter((row) => !row.some(({ view }) => view.outage));
  const outages = ran.length - finished.length;
  const cause = ran.flat().find(({ view }) => view.outage)?.view.outage;
  if (outages > 0 && finished.length === 0) throw new SetupError(`No row could be scored. ${cause}`);
  if (outages > 0) note(`Left out ${counted(outages, "row")} that met an outage. ${cause}`);

  const stoppedAtCap = ran.length < rows.length;
  const modes = resultsOf(finished, options.modes);
  if (stoppedAtCap)
    note(
      `Stopped at a spending limit after ${ran.length} of ${counted(rows.length, "row")}. Raise --max-usd, or limits.dayUsd, for the rest.`,
    );
  if (options.json) printJson({ file: file ?? null, engine, rows: finished.length, outages, stoppedAtCap, modes });
  else print(evaluationText(modes, engine === "rules"));
}

function rowsToRun(file: string | undefined, { helpdesk, desk }: EvalOptions, host: Host): Promise<GoldRow[]> {
  if (file !== undefined && helpdesk === undefined) return readGoldFile(host.locate(file));
  if (file === undefined && helpdesk !== undefined) return solvedRows(helpdesk, desk, host);
  throw new SetupError("Give either a gold set's file, or --helpdesk with a number of solved tickets.");
}

async function rehearsalFor(
  { record, replay, engine }: EvalOptions,
  { locate }: Host,
  onChanged: (call: string) => void,
): Promise<Rehearsal | undefined> {
  if (engine === "rules" && (record ?? replay))
    throw new SetupError("The rules engine calls no model, so there is nothing to record or replay.");
  if (replay) {
    const { recordedAt, calls } = await readRecording(locate(replay));
    return { now: recordedAt, needsKey: false, replaceClaude: () => replaying(calls, onChanged) };
  }
  if (!record) return undefined;
  const now = new Date();
  return {
    now,
    needsKey: true,
    replaceClaude: (claude) => claude && recording(claude, startRecording(locate(record), now)),
  };
}

/** A mistyped label would fail its rows in every mode, and look like the bot's fault. */
function warnOfUnknownLabels(rows: readonly GoldRow[], { desk: { team }, synced }: Asking, { warn }: Host): void {
  const known = new Set([
    ...team.specialists.map(({ name }) => name),
    ...[...team.library.articles, ...synced].map(({ id }) => id.toLowerCase()),
  ]);
  const named = rows.flatMap(({ labels: { specialists = [], articles = [] } }) => [...specialists, ...articles]);
  const unknown = [...new Set(named.filter((name) => !known.has(name.toLowerCase()) && !name.startsWith("learned-")))];
  if (unknown.length > 0) warn(`this desk has no specialist or article called ${listed(unknown.slice(0, 5))}.`);
}

/** Only rows that every mode finished, so that running out of money cannot favour one of them. */
async function runRows(
  rows: readonly GoldRow[],
  { ask, desk, engine }: Asking,
  { modes, maxUsd, replay }: EvalOptions,
): Promise<Trial[][]> {
  const { limits } = desk.settings;
  const budget = new EvalBudget(engine === "claude" && !replay ? maxUsd : Infinity);
  let spentOut = false;

  async function trial({ labels, sent, ...row }: GoldRow, mode: Contender): Promise<Trial | undefined> {
    const ticketUsd = await budget.draw(limits.ticketUsd);
    let unspent = ticketUsd;
    try {
      if (spentOut) return undefined;
      const view = await ask({ ...row, ...runAs(mode), limits: { ...limits, ticketUsd } });
      unspent -= view.usage.usd ?? ticketUsd;
      const cause = view.escalation?.cause;
      const starved = cause === "dayUsd" || (cause === "ticketUsd" && ticketUsd < limits.ticketUsd);
      spentOut ||= starved;
      return starved
        ? undefined
        : { mode, view, score: score(view, labels), likeness: sent && likenessTo(sent, view.draft) };
    } finally {
      budget.giveBack(unspent);
    }
  }

  const jobs = rows.flatMap((row) => modes.map((mode) => () => trial(row, mode)));
  const trials = await pMap(jobs, (job) => job(), { concurrency: TICKETS_AT_ONCE });
  return rows
    .map((_, index) =>
      trials.slice(index * modes.length, (index + 1) * modes.length).filter((one) => one !== undefined),
    )
    .filter(({ length }) => length === modes.length);
}

function runAs(contender: Contender): Pick<Question, "mode" | "onSmallModel"> {
  return contender === "single_small" ? { mode: "single", onSmallModel: true } : { mode: contender };
}

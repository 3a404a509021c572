import { listed } from "../../common/words.ts";
import type { ModeResult, Rate } from "../../compare/evaluation.ts";
import { dollars } from "../../ticket/budget/index.ts";

export function evaluationText(modes: readonly ModeResult[], byRules: boolean): string {
  return [table(modes), ...notes(modes, byRules), ...modes.flatMap(failureList)].join("\n\n");
}

function table(modes: readonly ModeResult[]): string {
  const rate = ({ share, passed, judged }: Rate): string | undefined =>
    share === null ? undefined : `${share.toFixed(2)} (${passed}/${judged})`;
  const cost = (usd: number | null, estimated: boolean): string | undefined =>
    usd === null ? undefined : `${estimated ? "~" : ""}${dollars(usd)}`;
  const measures: [string, (result: ModeResult) => string | undefined][] = [
    ["", ({ mode }) => mode],
    ["Success", ({ success }) => rate(success)],
    ["  cited a required article", ({ citedAny }) => rate(citedAny)],
    ["  cited one, or offered it as closest", ({ foundAny }) => rate(foundAny)],
    ["  escalated when it must", ({ escalated }) => rate(escalated)],
    ["  recognised as no request", ({ noRequest }) => rate(noRequest)],
    ["Exactly the right specialists", ({ routing }) => rate(routing)],
    ["Nearness to the agent's reply", ({ againstSent }) => againstSent?.nearness?.toFixed(2)],
    ["  drafts that are the same", ({ againstSent }) => againstSent?.asIs.toString()],
    ["  drafts that are close", ({ againstSent }) => againstSent?.edited.toString()],
    ["  drafts that differ", ({ againstSent }) => againstSent?.unused.toString()],
    ["  tickets with no draft", ({ againstSent }) => againstSent?.noDraft.toString()],
    ["Calls a ticket", ({ calls }) => calls?.toFixed(2)],
    [
      "Tokens a ticket",
      ({ tokens, estimated }) => (tokens === null ? undefined : `${estimated ? "~" : ""}${Math.round(tokens)}`),
    ],
    ["  times single's", ({ timesSingle }) => timesSingle?.value.toFixed(2)],
    ["Dollars a ticket", ({ estimatedUsd, estimated }) => cost(estimatedUsd, estimated) ?? "unknown"],
    ["Dollars for each success", ({ usdPerSuccess, estimated }) => cost(usdPerSuccess, estimated)],
    ["  times single's", ({ usdPerSuccessTimesSingle }) => usdPerSuccessTimesSingle?.value.toFixed(2)],
    ["Median seconds of work", ({ medianSeconds }) => medianSeconds?.toFixed(2)],
  ];
  return measures
    .filter(([, of]) => modes.some((result) => of(result) !== undefined))
    .map(([name, of]) => [name.padEnd(39), ...modes.map((result) => (of(result) ?? "-").padEnd(17))].join("").trimEnd())
    .join("\n");
}

function notes(modes: readonly ModeResult[], byRules: boolean): string[] {
  const team = Object.entries(modes.find(({ mode }) => mode === "team")?.tokensByAgent ?? {});
  return [
    ...(team.length > 0
      ? [`The team's tokens a ticket: ${listed(team.map(([agent, tokens]) => `${agent} ${Math.round(tokens)}`))}.`]
      : []),
    ...(modes.some(({ againstSent }) => againstSent)
      ? ["Nearness compares wording, so a right answer in other words scores low. Read some with `backline show`."]
      : []),
    ...(byRules ? ["No model ran. Tokens and dollars are estimates of what the same calls would take."] : []),
  ];
}

function failureList({ mode, failures }: ModeResult): string[] {
  const lines = failures.map(({ id, ref, faults }) => `  ${id === ref ? id : `${id} (${ref})`}: ${faults.join("; ")}`);
  return lines.length > 0 ? [[`Failures of ${mode}:`, ...lines].join("\n")] : [];
}

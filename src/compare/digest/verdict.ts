import { ANSWER_MARGIN, MIN_PAIRS, type WeeklyReport } from "../weekly.ts";

/** The team against one agent, in one sentence. */
export function verdictOf({ verdict, tickets, comparison: { all, estimated } }: WeeklyReport): string {
  const { contrast } = all.costPerAnswer;
  const cost = contrast
    ? `${estimated ? "an estimated " : ""}${contrast.value.toFixed(2)} times what one agent does for each answer`
    : "an amount that cannot be compared, as one side answered nothing";
  const margin = `${ANSWER_MARGIN * 100} tickets in 100`;
  const points = `${Math.round(Math.abs(all.answered.contrast?.value ?? 0) * 100)} more tickets in 100`;
  switch (verdict) {
    case "too_few": {
      const count =
        tickets === 0 ? "there were none this week" : `${all.n} compared so far, and ${MIN_PAIRS} are needed`;
      if (tickets > 0 && contrast) return `Provisional, with ${count}: Backline's team of specialists costs ${cost}.`;
      return `Too few tickets to tell whether Backline's team of specialists beats one agent: ${count}.`;
    }
    case "single_answers_more":
      return `Use one agent: it answers ${points}, and the team costs ${cost}.`;
    case "single_is_cheaper":
      return `Use one agent: the team costs ${cost}, and answers at most ${margin} more.`;
    case "team_answers_more":
      return `Use the team: it answers ${points}, and costs ${cost}.`;
    case "team_is_cheaper":
      return `Use the team: it costs ${cost}, and answers at most ${margin} fewer.`;
    case "no_difference": {
      const [lowest = 1, highest = 1] = contrast?.interval ?? [];
      const cheaper = highest < 1 ? "the team" : lowest > 1 ? "one agent" : undefined;
      if (!cheaper) return `No clear winner: the team costs ${cost}, and neither that nor its answers differ clearly.`;
      return `Too soon to choose: the team costs ${cost}, but ${cheaper} is not yet shown to answer as many, to within ${margin}.`;
    }
  }
}

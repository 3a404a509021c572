import { type Cut, cutsOf, shortened, withoutJoin } from "./sentences.ts";

/** Each cut that is tried reads the whole text again, so a long request gets fewer. */
const TRIED = { cuts: 6, characters: 3_200 };
/** Less than this is a greeting or a name. */
const SHORTEST_HALF = 12;
/** Halving twice gives up to four questions. */
const MAX_DEPTH = 2;

/** For each cut, a number that is above zero if it parts two questions, and highest for the best. */
type WeighCuts = (text: string, cuts: readonly Cut[]) => Promise<number[]>;

/** Cuts a request where it turns from one question to another. */
export async function questionsIn(request: string, weigh: WeighCuts, depth = MAX_DEPTH): Promise<string[]> {
  const text = shortened(request);
  const cuts = depth > 0 ? cutsToTry(text) : [];
  const weights = cuts.length > 0 ? await weigh(text, cuts) : [];
  const best = Math.max(...weights);
  const cut = cuts[weights.indexOf(best)];
  if (!cut || best <= 0) return [text];
  return (
    await Promise.all([cut.before, withoutJoin(cut.after)].map((half) => questionsIn(half, weigh, depth - 1)))
  ).flat();
}

function cutsToTry(text: string): Cut[] {
  const most = Math.min(TRIED.cuts, Math.floor(TRIED.characters / text.length));
  const cuts: Cut[] = [];
  for (const cut of cutsOf(text)) {
    if (cuts.length === most) break;
    if (Math.min(cut.before.length, cut.after.length) >= SHORTEST_HALF) cuts.push(cut);
  }
  return cuts;
}

import { type Cut, cutsOf, isQuestion, shortened, withoutJoin } from "./sentences.ts";

/** Each cut that is tried reads the whole text again, so a long request gets fewer. */
const TRIED = { cuts: 6, characters: 3_200 };
/** Less than this is a greeting or a name. */
const SHORTEST_HALF = 12;
/** Enough for eight questions, even if each cut parts only one from the rest. */
const MAX_DEPTH = 7;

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
  const cuts = [...cutsOf(text)].filter(({ before, after }) => Math.min(before.length, after.length) >= SHORTEST_HALF);
  const followsAQuestion = ({ before }: Cut): number => Number(isQuestion(before.slice(-1)));
  return cuts.toSorted((a, b) => followsAQuestion(b) - followsAQuestion(a)).slice(0, most);
}

/** Enough to tell the language, which is then found in the same time for any text. */
const SAMPLE_LENGTH = 1_000;
/** How far ahead of the next language's score the best must be. A few words fit several. */
const CLEAR_LEAD = 0.04;

/** An ISO 639-1 code, or nothing when the text is too short or too mixed to tell. */
export async function languageOf(text: string): Promise<string | undefined> {
  const { eld } = await import("eld/extrasmall");
  const detected = eld.detect(text.slice(0, SAMPLE_LENGTH));
  const [best = 0, next = 0] = Object.values(detected.getScores()).sort((a, b) => b - a);
  return detected.isReliable() && best - next >= CLEAR_LEAD ? detected.language : undefined;
}

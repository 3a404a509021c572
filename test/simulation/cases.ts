// What people write. The scripted roles read these words back, so no other channel is needed between the two.

/** What a ticket turns out to need, and how many in a hundred do. */
export const STORIES = {
  how_to: 57,
  two_parts: 8,
  question: 3,
  nobody: 3,
  endless: 2,
  outage: 2,
  refund: 10,
  credit: 5,
  cancel: 3,
  cancel_later: 2,
  refund_and_cancel: 5,
};
export type Story = keyof typeof STORIES;

export const isAboutMoney = (story: string) => /refund|credit|cancel/.test(story);
export const MONEY_STORIES = Object.fromEntries(
  Object.entries(STORIES).map(([story, share]) => [story, isAboutMoney(story) ? share : 0]),
) as typeof STORIES;

export interface Case {
  number: number;
  story: Story;
  customerId: string;
}

export const REPLIES = {
  thanks: "Thanks",
  question: "And how do they export it?",
  takeOver: "I will take it",
  stop: "Stop, do not pay",
  correction: "They have written again with more detail",
  warning: "Careful, they may have opened a chargeback",
};
export type ReplyName = keyof typeof REPLIES;

/** An approval is not valid if its form did not show one of these. */
export const BEARS_ON_MONEY: readonly ReplyName[] = ["stop", "correction", "warning"];

export function postFor({ number, story, customerId }: Case) {
  const words =
    story === "outage"
      ? "The Orders page is down for everyone in our shop, just a 502 Bad Gateway error."
      : "How do we change our plan?";
  return `${words} (case ${number} ${story} ${customerId})`;
}

export function caseOf({ text }: { text: string }): Case {
  const [, number, story, customerId] = /\(case (\d+) (\w+) (\w+)\)/.exec(text) ?? [];
  return { number: Number(number), story: story as Story, customerId };
}

export function replyNamed(text: string) {
  return (Object.keys(REPLIES) as ReplyName[]).find((name) => text.startsWith(REPLIES[name]));
}

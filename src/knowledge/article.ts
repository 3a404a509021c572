import type { ArticlePolicy } from "./policies.ts";

/** The part of an article that is searched as one. */
export interface Passage {
  text: string;
  /** The headings that it stands under, outermost first. */
  headings: string[];
  /** Descriptions of the pictures beside it. They are searched, and never quoted. */
  pictures: string[];
}

/** The knowledge base that every specialist reads. */
export const SHARED = "shared";

export interface Article {
  /** The knowledge base that holds it: its folder under `kb`, or the shared one. */
  kb: string;
  id: string;
  title: string;
  passages: Passage[];
  url?: string;
  /** Its address within its site, as its front matter gives it. */
  slug?: string;
  /** A day, as in 2026-03-05. */
  updatedAt?: string;
  /** It may inform the findings, but never the draft for the customer. */
  internal?: true;
  /** A question that it answers, or its summary. It is searched, and never quoted. */
  question?: string;
  /** The id of the article that this one translates. */
  translationOf?: string;
  /** Who saved it from a ticket. */
  author?: string;
  /** What to ask other specialists, by name, before it can be applied. */
  needs?: Record<string, string> | undefined;
  /** The kinds of action that it advises. The rules engine proposes no other on the strength of it. */
  actions?: string[] | undefined;
  policy?: ArticlePolicy | undefined;
}

/** A saved answer's question is the ticket that it came from. To search that would make it win for any ticket like it. */
export function summaryOf({ question = "", author }: Article): string {
  return author ? "" : question;
}

/** The passage as a person reads it. Without its formatting, a heading needs a colon to read as one. */
export function quotationOf({ headings, text }: Pick<Passage, "headings" | "text">): string {
  return [...headings.slice(-1).map((heading) => heading.replace(/(?<=[\p{L}\p{N})])$/u, ":")), text].join("\n");
}

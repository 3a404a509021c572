export interface Article {
  /** The knowledge base that holds it: its folder under `kb`. */
  kb: string;
  id: string;
  title: string;
  passages: string[];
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
  /** The actions that its remedy takes, all of them or none. */
  actions?: string[] | undefined;
}

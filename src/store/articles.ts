import { asc, eq } from "drizzle-orm";
import { withoutEmails } from "../common/emails.ts";
import { clipped } from "../common/words.ts";
import type { Person } from "../ticket/escalations/index.ts";
import type { Recorded } from "../ticket/events.ts";
import { refOf } from "../ticket/views/index.ts";
import type { Db } from "./database.ts";
import { learnedArticles } from "./schema.ts";

const QUESTION_LENGTH = 1_000;

/** A resolution that an approver saved for a specialist. */
export interface LearnedArticle {
  id: string;
  specialist: string;
  title: string;
  /** The ticket that it resolved, by which the same question finds it. */
  question: string;
  body: string;
  by: Person;
  at: string;
  ticket: string;
}

export async function saveArticle(
  tx: Db,
  ticketId: number,
  ticketText: string,
  { specialist, title, body, by, at }: Recorded & { type: "ArticleSaved" },
): Promise<void> {
  const question = clipped(withoutEmails(ticketText), QUESTION_LENGTH);
  await tx
    .insert(learnedArticles)
    .values({ ticketId, article: { specialist, title, question, body, by }, at: new Date(at) });
}

export async function listArticles(db: Db): Promise<LearnedArticle[]> {
  const rows = await db.select().from(learnedArticles).orderBy(asc(learnedArticles.id));
  return rows.map(({ id, article, at, ticketId }) => {
    return { id: `learned-${id}`, ...article, at: at.toISOString(), ticket: refOf(ticketId) };
  });
}

/** False when there is no such article. */
export async function removeArticle(db: Db, id: string): Promise<boolean> {
  const number = /^learned-(\d{1,9})$/i.exec(id)?.[1];
  if (number === undefined) return false;
  return (
    (
      await db
        .delete(learnedArticles)
        .where(eq(learnedArticles.id, Number(number)))
        .returning()
    ).length > 0
  );
}

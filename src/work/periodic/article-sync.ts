import { every } from "../../common/every.ts";
import type { Helpdesk } from "../../connectors/helpdesk/helpdesk.ts";
import { claimArticleSync, releaseArticleSync, replaceSyncedArticles } from "../../store/synced-articles.ts";
import { readHelpCentre } from "../helpdesk/help-centre.ts";
import type { Services } from "../services.ts";

const LOOK_EVERY_MS = 60_000;
/** A sync is given up at this age, so a claim this old was left by a worker that died. */
const CLAIM_MS = 1_800_000;
const AFTER_FAILURE_MS = 300_000;

/** Syncs the help centre whenever its copy is `everyMs` old, on one worker at a time. Gives a function that stops it. */
export function keepArticlesSynced(
  helpdesk: Helpdesk,
  everyMs: number,
  { db, log }: Pick<Services, "db" | "log">,
): () => Promise<void> {
  const stopping = new AbortController();

  async function syncIfDue(): Promise<void> {
    const until = new Date(Date.now() + CLAIM_MS);
    if (!(await claimArticleSync(db, new Date(Date.now() - everyMs), until))) return;

    let restMs = 0;
    try {
      const { copy, problems } = await readHelpCentre(
        helpdesk,
        AbortSignal.any([stopping.signal, AbortSignal.timeout(CLAIM_MS)]),
      );
      const changes = await replaceSyncedArticles(db, copy);
      if (changes.added + changes.changed + changes.removed > 0)
        log.info({ ...changes, unreadable: problems.length }, "Synced the help centre");
    } catch (error) {
      if (stopping.signal.aborted) return;
      restMs = Math.min(everyMs, AFTER_FAILURE_MS);
      log.warn({ error }, "The help centre could not be synced, so its articles stay as they were");
    } finally {
      await releaseArticleSync(db, until, new Date(Date.now() + restMs));
    }
  }

  const stop = every(Math.min(everyMs, LOOK_EVERY_MS), syncIfDue, log);
  return () => {
    stopping.abort();
    return stop();
  };
}

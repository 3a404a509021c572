import { z } from "zod";
import { DAY_MS } from "../../../common/dates.ts";
import type { Bounds } from "../../bounds.ts";
import { allPages, askedOnce, get, Id, waitingOutRateLimits } from "../api.ts";
import type { IntercomRegion } from "../helpdesk.ts";
import type { Vendor } from "../vendor.ts";
import { type IntercomAccess, intercomApi, regionPart, UnixTime } from "./api.ts";
import { articlesPage, listArticles } from "./articles.ts";
import { noteTarget, readConversation } from "./conversations.ts";

const CONVERSATION_PATH = /^\/a\/(?:inbox|apps)\/([\w-]+)\/(?:[^/]+\/)*?conversations?\/(\d{1,20})(?![\p{L}\p{N}])/u;
const FILE_HOST = /(?:^|\.)intercomcdn\.(?:com|eu)$/;
/** The search promises no order, so ever longer stretches are read whole until one holds enough. */
const DAYS_BACK = [1, 4, 16, 64, 256, 1_024, Infinity];

const Me = z.object({ id: Id, name: z.string().nullish(), app: z.object({ id_code: z.string() }) });
const Results = z.object({
  conversations: z.array(z.object({ id: Id, updated_at: UnixTime })),
  pages: z.object({ next: z.object({ starting_after: z.string().nullish() }).nullish() }).nullish(),
});

function updatedAfter(ms: number): object {
  return { field: "updated_at", operator: ">", value: Math.max(0, Math.floor(ms / 1_000)) };
}

export function intercom(region: IntercomRegion, access: IntercomAccess, bounds: Bounds): Vendor {
  const api = intercomApi(region, access, bounds);
  const inbox = `app${regionPart(region)}.intercom`;
  const me = askedOnce(() => get(api, { path: "/me" }, Me));
  const urlOf = async (id: string): Promise<string> =>
    `https://${inbox}.com/a/inbox/${(await me()).app.id_code}/inbox/conversation/${id}`;

  async function searchPage(query: object, cursor: string | undefined, signal?: AbortSignal) {
    const body = { query, pagination: { per_page: 150, starting_after: cursor } };
    const request = { method: "POST", path: "/conversations/search", body, isRead: true, signal } as const;
    const { conversations, pages } = await get(api, request, Results);
    return {
      items: conversations.map(({ id, updated_at }) => ({ id, updatedAt: updated_at.getTime() })),
      next: pages?.next?.starting_after ?? undefined,
    };
  }

  async function solvedIds(most: number, signal?: AbortSignal): Promise<string[]> {
    let ids: string[] = [];
    for (const days of DAYS_BACK) {
      const closed = { field: "state", operator: "=", value: "closed" };
      const query = { operator: "AND", value: [closed, updatedAfter(Date.now() - days * DAY_MS)] };
      const found = await allPages(api, (cursor: string | undefined) =>
        waitingOutRateLimits(bounds, () => searchPage(query, cursor, signal), signal),
      );
      ids = [...new Set(found.toSorted((a, b) => b.updatedAt - a.updatedAt).map(({ id }) => id))];
      if (ids.length >= most) break;
    }
    return ids.slice(0, most);
  }

  return {
    system: "intercom",
    name: api.name,
    origin: api.origin,
    holdsPicture: ({ hostname }) => FILE_HOST.test(hostname),
    actsAs: () => me().then(({ id, name }) => name ?? id),
    check: async () => void (await me().then(() => searchPage(updatedAfter(Date.now()), undefined))),
    checkArticles: async () => void (await articlesPage(api, { per_page: "1" })),
    async ticketAt({ host, pathname }) {
      const [, workspace, id] =
        ([`${inbox}.com`, `${inbox}.io`].includes(host) && CONVERSATION_PATH.exec(pathname)) || [];
      return id && workspace === (await me()).app.id_code ? { id, url: await urlOf(id) } : undefined;
    },
    read: async (id, signal) => readConversation(api, { id, url: await urlOf(id), ourAdmin: (await me()).id }, signal),
    changedSince: (since) =>
      allPages(api, (cursor: string | undefined) => searchPage(updatedAfter(since.getTime()), cursor)),
    solvedIds,
    articles: (signal) => listArticles(api, signal),
    noteTarget: async (id) => noteTarget(api, id, (await me()).id),
  };
}

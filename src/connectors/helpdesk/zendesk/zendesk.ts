import { z } from "zod";
import { SetupError } from "../../../common/errors.ts";
import type { Bounds } from "../../bounds.ts";
import { allPages, askedOnce, get, Id, waitingOutRateLimits } from "../api.ts";
import type { Vendor } from "../vendor.ts";
import { nextQuery, Page, pagesOf, type ZendeskAccess, zendeskApi } from "./api.ts";
import { articlesPage, listArticles } from "./articles.ts";
import { noteTarget } from "./notes.ts";
import { readTicket } from "./tickets.ts";

const TICKET_PATH = /^(?:\/agent(?:\/#)?\/tickets|\/tickets|\/hc(?:\/[\w-]+)?\/requests)\/(\d{1,20})(?![\p{L}\p{N}])/u;
/** Its search refuses to go further. */
const MAX_SEARCH_RESULTS = 1_000;

const Me = z.object({ user: z.object({ id: Id.nullish(), name: z.string().nullish(), role: z.string().nullish() }) });
const Results = Page.extend({
  results: z.array(z.object({ id: Id, updated_at: z.string().pipe(z.coerce.date()) })),
});

export function zendesk(site: string, access: ZendeskAccess, bounds: Bounds, mayWrite: boolean): Vendor {
  const api = zendeskApi(site, access, bounds, mayWrite);
  const { origin, host } = new URL(site);
  const urlOf = (id: string): string => `${origin}/agent/tickets/${id}`;

  const me = askedOnce(async () => {
    const whoAmI = async () => (await get(api, { path: "/users/me" }, Me)).user;
    // This one call answers 200 to a dead token, as an anonymous user.
    const used = await api.token();
    const first = await whoAmI();
    const { id, name, role } = first.id ? first : await api.token(used).then(whoAmI);
    if (!id) throw new SetupError(`Zendesk does not know whose token it gave. ${api.advice(401)}`);
    if (role === "end-user") throw new SetupError(`Zendesk takes Backline for a customer. ${api.advice(403)}`);
    return { id, name: name ?? id };
  });

  // The incremental export would be fresher, but only an admin may read it.
  async function changedSince(since: Date): ReturnType<Vendor["changedSince"]> {
    const query = {
      "filter[type]": "ticket",
      "page[size]": "100",
      query: `updated>${since.toISOString().replace(/\.\d+/, "")}`,
    };
    const pages = await pagesOf(api, (paging) =>
      get(api, { path: "/search/export", query: { ...query, ...paging } }, Results),
    );
    return pages.flatMap(({ results }) =>
      results.map(({ id, updated_at }) => ({ id, updatedAt: updated_at.getTime() })),
    );
  }

  async function solvedIds(most: number, signal?: AbortSignal): Promise<string[]> {
    const query = { query: "type:ticket status>=solved", sort_by: "updated_at", sort_order: "desc", per_page: "100" };
    let left = Math.min(most, MAX_SEARCH_RESULTS);
    const ids = await allPages<string, Record<string, string>>(api, async (paging) => {
      const request = { path: "/search", query: { ...query, ...paging }, signal };
      const page = await waitingOutRateLimits(bounds, () => get(api, request, Results), signal);
      left -= page.results.length;
      return { items: page.results.map(({ id }) => id), next: left > 0 ? nextQuery(page) : undefined };
    });
    return [...new Set(ids)].slice(0, most);
  }

  return {
    system: "zendesk",
    name: api.name,
    origin: api.origin,
    fileToken: api.token,
    actsAs: async () => (await me()).name,
    check: async () => void (await me().then(() => changedSince(new Date()))),
    checkArticles: async () => void (await articlesPage(api, { "page[size]": "1" })),
    async ticketAt(link) {
      const id = link.host === host ? TICKET_PATH.exec(link.pathname + link.hash)?.[1] : undefined;
      return id ? { id, url: urlOf(id) } : undefined;
    },
    read: async (id, signal) => readTicket(api, { id, url: urlOf(id), ourUser: (await me()).id }, signal),
    changedSince,
    solvedIds,
    articles: (signal) => listArticles(api, signal),
    noteTarget: async (id) => noteTarget(api, id, (await me()).id),
  };
}

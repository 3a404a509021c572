import { z } from "zod";
import { SetupError } from "../../../common/errors.ts";
import type { Bounds } from "../../bounds.ts";
import { parsed } from "../../http.ts";
import { type Api, allPages, askedOnce, type Request, send } from "../api.ts";

export interface ZendeskAccess {
  clientId?: string | undefined;
  clientSecret?: string | undefined;
  apiUrl?: string | undefined;
}

export const NO_ZENDESK_CLIENT =
  "backline.yaml names a Zendesk, so set ZENDESK_CLIENT_ID and ZENDESK_CLIENT_SECRET, in the environment or the desk's .env. See docs/helpdesks.md.";

const USUAL_LIFETIME_SECONDS = 1_800;
const RENEW_EARLY_SECONDS = 60;

const Token = z.object({ access_token: z.string().regex(/^[!-~]+$/), expires_in: z.number().nullish() });

export interface ZendeskApi extends Api {
  /** A token that is thought to be good, and is not the one that was just refused. */
  token(refused?: string): Promise<string>;
}

function advice(status: number): string {
  if (status === 403)
    return "It acts as the user who created the OAuth client, who must be an agent that may see all tickets and add private comments.";
  if (status === 400 || status === 401)
    return "Check ZENDESK_CLIENT_ID and ZENDESK_CLIENT_SECRET: they are the identifier and secret of a confidential OAuth client.";
  return "Check helpdesk.zendesk in backline.yaml, and ZENDESK_API_URL if it is set.";
}

/** A process that may not write asks for a token that cannot. */
export function zendeskApi(site: string, access: ZendeskAccess, bounds: Bounds, mayWrite: boolean): ZendeskApi {
  const endpoint = { name: "Zendesk", origin: new URL(access.apiUrl ?? site).origin, bounds, advice };

  async function newToken(): Promise<{ value: string; renewAt: number }> {
    const { clientId, clientSecret } = access;
    if (!clientId || !clientSecret) throw new SetupError(NO_ZENDESK_CLIENT);
    const scope = mayWrite ? "read tickets:write" : "read";
    const body = { grant_type: "client_credentials", client_id: clientId, client_secret: clientSecret, scope };
    const response = await send(endpoint, { method: "POST", path: "/oauth/tokens", body, isRead: true });
    const { access_token: value, expires_in: seconds } = await parsed(endpoint, response, Token);
    return { value, renewAt: Date.now() + ((seconds ?? USUAL_LIFETIME_SECONDS) - RENEW_EARLY_SECONDS) * 1_000 };
  }

  let current = askedOnce(newToken);
  /** Requests that find the same token stale share one renewal. */
  async function token(refused?: string): Promise<string> {
    const held = current;
    const { value, renewAt } = await held();
    if (value !== refused && Date.now() < renewAt) return value;
    if (current === held) current = askedOnce(newToken);
    return (await current()).value;
  }

  async function request({ path, ...rest }: Request): Promise<Response> {
    const sendWith = (bearer: string): Promise<Response> =>
      send(endpoint, { ...rest, path: `/api/v2${path}` }, { authorization: `Bearer ${bearer}` });
    const used = await token();
    const response = await sendWith(used);
    return response.status === 401 ? sendWith(await token(used)) : response;
  }

  return { ...endpoint, request, token };
}

/** On the last page it may be empty. */
const Link = z.union([z.url(), z.literal("")]).nullish();

export const Page = z.object({
  meta: z.object({ has_more: z.boolean(), after_cursor: z.string().nullish() }).nullish(),
  links: z.object({ next: Link }).nullish(),
  next_page: Link,
});

type Query = Record<string, string>;

/** Only the query of the link to the next page is used, so an answer cannot send the token elsewhere. */
export function nextQuery({ meta, links, next_page: numbered }: z.infer<typeof Page>): Query | undefined {
  if (meta?.has_more === false) return undefined;
  const link = links?.next || numbered;
  if (link) return Object.fromEntries(new URL(link).searchParams);
  if (meta?.after_cursor) return { "page[after]": meta.after_cursor };
  if (meta) throw new SetupError("Zendesk said that there was another page, and not where.");
  return undefined;
}

/** `read` gets what to add to its query. */
export function pagesOf<Answer extends z.infer<typeof Page>>(
  api: Api,
  read: (paging: Query) => Promise<Answer>,
): Promise<Answer[]> {
  return allPages<Answer, Query>(api, async (paging = {}) => {
    const page = await read(paging);
    return { items: [page], next: nextQuery(page) };
  });
}

import { z } from "zod";
import { parsed } from "../../http.ts";
import { type Api, Id } from "../api.ts";
import type { NoteTarget } from "../vendor.ts";
import { findTicket, listComments } from "./tickets.ts";

const Updated = z.object({
  audit: z
    .object({
      events: z.array(
        z.object({ id: Id, type: z.string(), public: z.boolean().nullish(), html_body: z.string().nullish() }),
      ),
    })
    .nullish(),
});

/**
 * The stamp is read before the comments. So if an earlier attempt lands after they were read, the stamp is stale and
 * Zendesk refuses this one.
 */
export async function noteTarget(api: Api, id: string, ourUser: string): Promise<NoteTarget | undefined> {
  const ticket = await findTicket(api, id);
  if (!ticket) return undefined;
  const { comments } = await listComments(api, id);

  return {
    comments: comments
      .filter(({ author_id }) => author_id === ourUser)
      .map((comment) => ({ id: comment.id, html: comment.html_body ?? "", isPrivate: !comment.public })),
    refusal: ticket.status === "closed" ? "the ticket is closed" : undefined,
    async write(html) {
      // Without `public`, Zendesk would send the comment to the customer.
      const update = {
        comment: { html_body: html, public: false },
        safe_update: true,
        updated_stamp: ticket.updated_at,
      };
      const response = await api.request({ method: "PUT", path: `/tickets/${id}`, body: { ticket: update } });
      if (response.status === 409 || response.status === 404) return "changed";
      if (response.status === 422) return { skipped: "Zendesk refused it, as it does when a ticket is closed or full" };

      const { audit } = await parsed(api, response, Updated);
      return (audit?.events ?? [])
        .filter((event) => event.type === "Comment" && typeof event.public === "boolean")
        .map((event) => ({ id: event.id, html: event.html_body ?? "", isPrivate: !event.public }));
    },
  };
}

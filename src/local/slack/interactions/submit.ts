import { z } from "zod";
import { inputsOf } from "../block-kit/blocks.ts";
import type { Courier } from "../courier.ts";
import { personOf } from "../ids.ts";
import { parseOrRefuse } from "../refusal.ts";
import type { Submission, SubmitResult, View } from "../types.ts";
import { fillIn } from "./form.ts";
import type { Modals } from "./modals.ts";

const ResponseAction = z.discriminatedUnion("response_action", [
  z.object({ response_action: z.literal("errors"), errors: z.record(z.string(), z.string()) }),
  z.object({ response_action: z.literal("update"), view: z.unknown() }),
  z.object({ response_action: z.literal("clear").optional() }),
]);

/** Throws when the app answers with something that Slack could not show. */
export async function submit(parts: { courier: Courier; modals: Modals }, request: Submission): Promise<SubmitResult> {
  const { courier, modals } = parts;
  // The app may have updated the view since the caller saw it.
  const modal = modals.find(request.view.id);
  if (!modal) throw new Error("That view is closed. Click its button again to open another.");
  const { view } = modal;
  if (!view.submit) throw new Error("That view has no submit button.");

  const { state, errors } = fillIn(view, request.values);
  if (Object.keys(errors).length > 0) return { acked: false, errors };

  const person = personOf(request.user ?? modal.person.id, request.teamId ?? modal.person.team_id);
  const receipt = await courier.interact({
    type: "view_submission",
    user: person,
    view: { ...view, state },
    trigger_id: modals.newTrigger(person).id,
    response_urls: [],
  });
  if (!receipt.acked) return { acked: false };

  const action = parseOrRefuse(ResponseAction, receipt.response || {}, "invalid_response_action");
  switch (action.response_action) {
    case "errors":
      assertShowable(action.errors, view);
      return { acked: true, errors: action.errors };
    case "update":
      return { acked: true, view: modals.show(view.id, action.view, modal.person) };
    default:
      modals.close(view.id);
      return { acked: true };
  }
}

function assertShowable(errors: Record<string, string>, view: View): void {
  const stray = Object.keys(errors).find((id) => !inputsOf(view.blocks).some((input) => input.block_id === id));
  if (stray !== undefined) throw new Error(`The app put an error on "${stray}", which is not an input of the view.`);
}

import Stripe from "stripe";
import { oneLine } from "../../common/words.ts";
import { ActionPending, ActionRefused } from "../handlers.ts";

const REASON_LENGTH = 200;

/** Sorts a write's error into refused, pending and, left as it is, unknown. */
export function verdictOn(error: unknown): unknown {
  if (!(error instanceof Stripe.errors.StripeError)) return error;
  if (error.code === "approval_required") {
    return new ActionPending("Stripe is holding it for an approval of its own, and carries it out once that is given");
  }
  if (error.code === "action_blocked") return new ActionRefused("a rule in Stripe blocks it");

  switch (error.type) {
    case "StripeAuthenticationError":
      return new ActionRefused("Stripe does not accept STRIPE_WRITE_KEY");
    case "StripePermissionError":
      return new ActionRefused("STRIPE_WRITE_KEY is not allowed to do this");
    case "StripeIdempotencyError":
      return new ActionPending("Stripe has already had a different request for this approval");
    case "StripeInvalidRequestError":
    case "StripeCardError":
      return new ActionRefused(`Stripe said: ${oneLine(error.message, REASON_LENGTH)}`);
    default:
      return error;
  }
}

// One line for each kind of action, exported under its `type`. docs/recipes.md says how to add one.

export { cancelAtPeriodEnd as cancel_at_period_end } from "./cancel-at-period-end.ts";
export { cancelSubscription as cancel_subscription } from "./cancel-subscription.ts";
export { credit } from "./credit.ts";
export { refund } from "./refund.ts";
export { toolCall as tool_call } from "./tool-call.ts";

// A ticket's limits, what it has used, and whether more work fits.

export {
  admitDelegations,
  admitModelCall,
  Denial,
  delegationsThisRound,
  madeProgress,
  microUsdOf,
} from "./admission.ts";
export { BudgetEvent, budgetFolds } from "./events.ts";
export { FirstPass } from "./first-pass.ts";
export { grantFault, usualGrant } from "./grants.ts";
export {
  GrantableLimit,
  Limits,
  MAX_TICKET_CHARACTERS,
  PinnedLimits,
  SpendLimit,
  THREAD_LIMITS,
  type ThreadLimit,
} from "./limits.ts";
export { LIST_PRICES, listCost, type Prices, Rates, ratesOf } from "./prices.ts";
export {
  type Charge,
  describeUsage,
  dollars,
  type ModelCall,
  type PlannedCall,
  Usage,
  usageByAgent,
  usageOf,
} from "./usage.ts";
export { workingMs, workingMsLeft } from "./working-time.ts";

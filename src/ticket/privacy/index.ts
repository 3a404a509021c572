// Keeping secrets out of what is stored, and removing a ticket's words for good.

export { concerns } from "./customer-match.ts";
export { NOT_ERASED, PrivacyEvent, type PrivacyState, privacyFolds } from "./events.ts";
export { masked, storable } from "./masking.ts";
export { redactPlan, storableDecision } from "./redact.ts";
export { ERASURE_REASON, withoutWords } from "./tombstone.ts";

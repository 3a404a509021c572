// Keeping secrets out of what is stored, and removing a ticket's words for good.

export { concerns } from "./customer-match.ts";
export { withoutReply } from "./deleted-reply.ts";
export { NOT_ERASED, PrivacyEvent, type PrivacyState, privacyFolds, type ReplyErased } from "./events.ts";
export { masked, storable } from "./masking.ts";
export { redactPlan, storableDecision } from "./redact.ts";
export { ERASURE_REASON, withoutWords } from "./tombstone.ts";

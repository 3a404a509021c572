import { SlackError, WebAPIPlatformError, WebAPIRateLimitedError } from "@slack/web-api";
import { RetryLater } from "../common/errors.ts";

/** Slack's name for a refusal. Absent when there was no answer, or only an HTTP error. */
export function slackErrorCode(error: unknown): string | undefined {
  return error instanceof WebAPIPlatformError ? error.data.error : undefined;
}

/** Slack's codes for posting, updating and reading a channel, by what is at fault. */
const CODES = {
  /** The channel is archived or the thread is gone, so nothing can be shown there. */
  closed: /^(is_archived|is_inactive|cannot_reply_to_message|thread_not_found)$/,
  /** The channel is shut to Backline until an admin invites it or changes a setting. */
  channel: /^(channel_not_found|not_in_channel|restricted_action(?!_thread_locked).*)$/,
  /** The token, its scopes or the workspace's rules, which an admin can mend too. */
  app: /^(missing_scope|invalid_auth|not_authed|account_inactive|token_(expired|revoked)|not_allowed_token_type|no_permission|(ekm_)?access_denied|accesslimited|app_access_restricted|enterprise_is_restricted|team_(access_not_granted|not_found)|two_factor_setup_required|message_limit_exceeded|method_deprecated|deprecated_endpoint)$/,
  /** Something simpler might be accepted. */
  content:
    /^(invalid_(blocks.*|attachments|arguments|metadata_.*)|msg_(blocks_)?too_long|no_text|metadata_too_large|too_many_attachments|markdown_text_conflict|slack_connect_.*_sharing_blocked)$/,
  /** It is gone, frozen or cannot take these blocks, so a new one is needed. */
  message: /^(message_not_found|cant_update_message|edit_window_closed|block_mismatch|streaming_state_conflict)$/,
  /** Slack itself, which will recover unaided. */
  slack:
    /^(rate_?limited|service_unavailable|request_timeout|team_added_to_org|org_login_required|external_channel_migrating)$/,
};

/** A `destination` is closed, or shut to Backline. Either way it cannot be read now. */
export function isFaultOf(culprit: keyof typeof CODES | "destination", error: unknown): boolean {
  if (culprit === "destination") return isFaultOf("closed", error) || isFaultOf("channel", error);
  return CODES[culprit].test(slackErrorCode(error) ?? "");
}

/** `setup` needs an admin, and `outage` only time. Both meet every message. `unexplained` may be one message's alone. */
export type Trouble = "setup" | "outage" | "unexplained";

/** Why a request that may be tried again failed. Nothing for a 429, which says how long to wait, or an error of our own. */
export function troubleOf(error: unknown): Trouble | undefined {
  const root = rootOf(error);
  if (!(root instanceof SlackError) || root instanceof WebAPIRateLimitedError) return undefined;
  if (isFaultOf("channel", root) || isFaultOf("app", root)) return "setup";
  return !slackErrorCode(root) || isFaultOf("slack", root) ? "outage" : "unexplained";
}

const ADVICE: Record<string, string> = {
  missing_scope: " Add the scopes in slack-manifest.json and reinstall the app.",
  not_in_channel: " Invite Backline to the channel.",
  channel_not_found: " Check that the channel exists, and invite Backline to it.",
};

/** Long enough that a caller with no pacing of its own does not spin until someone invites Backline. */
const SHUT_OUT_RETRY_MS = 60_000;

/** A bad token or scope is retried too: the message stays owed, and is posted once the operator has mended it. */
export function retryLater(cause: unknown, settleMs?: number): RetryLater {
  if (cause instanceof WebAPIRateLimitedError) {
    return new RetryLater("Slack is rate limiting Backline.", { cause, retryAfterMs: cause.retryAfter * 1_000 });
  }
  const code = slackErrorCode(cause);
  // The request may still land, so give it time to before anyone looks for it.
  if (!code) return new RetryLater("Slack did not answer.", { cause, retryAfterMs: settleMs });

  const retryAfterMs = isFaultOf("channel", cause) ? SHUT_OUT_RETRY_MS : undefined;
  return new RetryLater(`Slack answered ${code}.${ADVICE[code] ?? ""}`, { cause, retryAfterMs });
}

function rootOf(error: unknown): unknown {
  return error instanceof RetryLater ? error.cause : error;
}

/** How long Slack asked everyone to wait, if that is what went wrong. */
export function rateLimitMs(error: unknown): number | undefined {
  const root = rootOf(error);
  return root instanceof WebAPIRateLimitedError ? root.retryAfter * 1_000 : undefined;
}

/** Only a clear refusal shows that a request did nothing. */
export function mayHaveLanded(error: unknown): boolean {
  const code = slackErrorCode(rootOf(error));
  return code ? /^(internal_error|fatal_error|update_failed)$/.test(code) : rateLimitMs(error) === undefined;
}

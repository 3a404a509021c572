import { WebAPIPlatformError, WebAPIRateLimitedError } from "@slack/web-api";
import { RetryLater } from "../common/errors.ts";

/** Slack's name for a refusal. Absent when there was no answer, or only an HTTP error. */
export function slackErrorCode(error: unknown): string | undefined {
  return error instanceof WebAPIPlatformError ? error.data.error : undefined;
}

const MEANINGS = {
  /** Nothing can be posted there, now or later. */
  destination:
    /^(channel_not_found|not_in_channel|is_archived|restricted_action.*|cannot_reply_to_message|thread_not_found)$/,
  /** Something simpler might be accepted. */
  content: /^(invalid_blocks.*|msg_blocks_too_long|msg_too_long|no_text|invalid_arguments|metadata_too_large)$/,
  /** It is gone or frozen, so a new one is needed. */
  message: /^(message_not_found|cant_update_message|edit_window_closed)$/,
};

export function isFaultOf(culprit: keyof typeof MEANINGS, error: unknown): boolean {
  return MEANINGS[culprit].test(slackErrorCode(error) ?? "");
}

/** A bad token or scope is retried too: the message stays owed, and is posted once the operator has mended it. */
export function retryLater(cause: unknown, settleMs?: number): RetryLater {
  if (cause instanceof WebAPIRateLimitedError) {
    return new RetryLater("Slack is rate limiting Backline.", { cause, retryAfterMs: cause.retryAfter * 1_000 });
  }
  const code = slackErrorCode(cause);
  // The request may still land, so give it time to before anyone looks for it.
  if (!code) return new RetryLater("Slack did not answer.", { cause, retryAfterMs: settleMs });

  const advice = code === "missing_scope" ? " Add the scopes in slack-manifest.json and reinstall the app." : "";
  return new RetryLater(`Slack answered ${code}.${advice}`, { cause });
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
  return code ? /^(internal|fatal)_error$/.test(code) : rateLimitMs(error) === undefined;
}

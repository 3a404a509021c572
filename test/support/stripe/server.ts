import { type Call, type Reply, startLoopback } from "../loopback.ts";
import { type AccountFile, type Objects, SAMPLE_ACCOUNTS, stripeObjects } from "./objects.ts";

export const READ_KEY = "rk_test_reads";
export const WRITE_KEY = "rk_test_writes";
export const SECRET_KEY = "sk_test_everything";
const ACCOUNT = "acct_1Sample";

export function stripeError(status: number, code: string, message = code, type = "invalid_request_error"): Reply {
  return { status, body: { error: { type: status >= 500 ? "api_error" : type, code, message } } };
}

type Row = Record<string, unknown>;

/** The parts of Stripe's API that Backline uses, with the traps that its documentation describes. */
export async function startStripe(accounts: AccountFile[] = SAMPLE_ACCOUNTS) {
  const objects = stripeObjects(accounts);
  const replays = new Map<string, { form: string; reply: Reply }>();
  const behaviour = { refundStatus: "succeeded" };

  function answer(call: Call): Reply {
    const key = call.headers.authorization?.replace("Bearer ", "");
    if (key !== READ_KEY && key !== WRITE_KEY && key !== SECRET_KEY)
      return stripeError(401, "api_key_invalid", `Invalid API Key: ${key}`);
    if (call.method !== "GET" && key === READ_KEY) return stripeError(403, "more_permissions_required");
    if (call.path === "/v1/account") {
      if (key === SECRET_KEY) return { body: { id: ACCOUNT, object: "account" } };
      const refusal = `The provided key '${key}' does not have the required permissions for this endpoint on account '${ACCOUNT}'.`;
      return stripeError(403, "more_permissions_required", refusal);
    }

    const [, , kind = "", id, part] = call.path.split("/");
    const rows: Row[] | undefined = objects[kind as keyof Objects];
    if (!rows) return stripeError(404, "unrecognized_url");
    if (call.method === "POST" && kind === "refunds") return once(call, refund);
    if (!id) return list(kind, rows, call.params);
    if (id === "search") return search(rows, call.params.get("query") ?? "");

    const row = rows.find((candidate) => candidate.id === id);
    if (!row) return stripeError(404, "resource_missing");
    if (part === "balance_transactions") {
      if (call.method === "POST") return once(call, (params) => adjustBalance(id, params));
      return list(
        part,
        objects[part].filter(({ customer }) => customer === id),
        call.params,
      );
    }
    if (call.method === "POST") return once(call, (params) => updateSubscription(row, params));
    if (call.method === "DELETE") {
      const cancellation_details = { comment: call.params.get("cancellation_details[comment]") };
      Object.assign(row, { status: "canceled", ended_at: now(), cancellation_details });
    }
    return { body: { ...row, payments: undefined } };
  }

  function once({ headers, params }: Call, act: (params: URLSearchParams) => Reply): Reply {
    const key = String(headers["idempotency-key"]);
    const first = replays.get(key) ?? { form: params.toString(), reply: act(params) };
    replays.set(key, first);
    return first.form === params.toString()
      ? first.reply
      : stripeError(400, "", "Other parameters", "idempotency_error");
  }

  function refund(params: URLSearchParams): Reply {
    const charge = objects.charges.find(({ id }) => id === params.get("charge"));
    if (!charge) return stripeError(404, "resource_missing");
    const { amount_captured = 0, amount_refunded = 0 } = charge;
    const amount = Number(params.get("amount") ?? amount_captured - amount_refunded);
    if (amount > amount_captured - amount_refunded) return stripeError(400, "amount_too_large", "More than is left.");

    const { refundStatus: status } = behaviour;
    const metadata = metadataIn(params);
    const created = {
      id: `re_new${objects.refunds.length}`,
      charge: charge.id,
      amount,
      status,
      metadata,
      created: now(),
    };
    objects.refunds.push(created);
    if (status !== "failed") charge.amount_refunded = amount_refunded + amount;
    return { body: created };
  }

  /** A negative amount is a credit. A positive one would be added to the next invoice. */
  function adjustBalance(customer: string, params: URLSearchParams): Reply {
    const [amount, currency] = [Number(params.get("amount")), params.get("currency")];
    if (!Number.isInteger(amount) || amount === 0 || !currency) return stripeError(400, "parameter_missing");

    const id = `cbtxn_${objects.balance_transactions.length}`;
    const entry = { id, customer, amount, currency, type: "adjustment", metadata: metadataIn(params), created: now() };
    objects.balance_transactions.push(entry);
    return { body: entry };
  }

  const server = await startLoopback(answer);
  return {
    ...server,
    objects,
    behaviour,
    access: { readKey: READ_KEY, writeKey: WRITE_KEY, apiUrl: server.url },
    newRefunds: () => objects.refunds.filter(({ id }) => id?.startsWith("re_new")),
    /** As a bank does, days later. */
    settleRefunds(status: "succeeded" | "failed") {
      for (const one of objects.refunds.filter(({ id }) => id?.startsWith("re_new"))) {
        const charge = objects.charges.find(({ id }) => id === one.charge);
        if (status === "failed" && charge) charge.amount_refunded = (charge.amount_refunded ?? 0) - (one.amount ?? 0);
        one.status = status;
      }
    },
    /** As Stripe may after a day. */
    forgetKeys: () => replays.clear(),
  };
}

const now = () => Math.floor(Date.now() / 1_000);
const metadataIn = (params: URLSearchParams) => ({ backline_key: params.get("metadata[backline_key]") ?? "" });

function updateSubscription(row: Row, params: URLSearchParams): Reply {
  if (row.status === "canceled") return stripeError(400, "", "A canceled subscription can only update its details.");
  if (row.schedule) return stripeError(400, "", "The subscription is managed by the subscription schedule.");

  const { items } = row as Objects["subscriptions"][number];
  const ends = params.get("cancel_at_period_end") === "true";
  const cancel_at = ends ? items?.data?.[0]?.current_period_end : null;
  return { body: Object.assign(row, { cancel_at_period_end: ends, cancel_at, metadata: metadataIn(params) }) };
}

function list(kind: string, rows: Row[], params: URLSearchParams): Reply {
  const limit = Number(params.get("limit") ?? 10);
  if (limit < 1 || limit > 100) return stripeError(400, "parameter_invalid_integer");
  const values = (name: string) => [...params].filter(([key]) => key.startsWith(`${name}[`)).map(([, value]) => value);

  const matching = rows
    .filter((row) => ["customer", "email", "charge"].every((by) => !params.has(by) || row[by] === params.get(by)))
    .filter((row) => values("ids").length === 0 || values("ids").includes(String(row.id)))
    .filter((row) => kind !== "subscriptions" || params.get("status") === "all" || row.status !== "canceled")
    .toSorted((a, b) => Number(b.created ?? 0) - Number(a.created ?? 0));
  const start = matching.findIndex(({ id }) => id === params.get("starting_after")) + 1;
  const data = matching
    .slice(start, start + limit)
    .map((row) => (values("expand").includes("data.payments") ? row : { ...row, payments: undefined }));
  return { body: { object: "list", url: `/v1/${kind}`, data, has_more: start + limit < matching.length } };
}

/** Ignores capitals, and also matches a longer value. A substring needs three characters. */
function search(rows: Row[], query: string): Reply {
  const clauses = query.split(" OR ").map((clause) => /^(\w+)(?::|~(?="[^"]{3}))"([^"]*)"$/.exec(clause));
  if (clauses.length > 10 || clauses.includes(null)) return stripeError(400, "invalid_query");
  const data = rows.filter((row) =>
    clauses.some((clause) => `${row[clause?.[1] ?? ""]}`.toLowerCase().includes(`${clause?.[2]}`.toLowerCase())),
  );
  return { body: { object: "search_result", data, has_more: false, next_page: null } };
}

import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { createExpressApp } from "stripe-stateful-mock";
import { expect, onTestFinished, test } from "vitest";
import { ActionPending, ActionRefused } from "../../src/connectors/handlers.ts";
import { stripeClient } from "../../src/connectors/stripe/client.ts";
import { createRefund, earlierRefund } from "../../src/connectors/stripe/refunds.ts";
import { type Action, money } from "../../src/ticket/actions/index.ts";
import { stripeError, WRITE_KEY } from "../support/stripe/server.ts";
import { account, onStripe, paid } from "./open.ts";

const refundOf = (target: string, units: number, currency = "usd"): Action => {
  return { type: "refund", target, amount: money(units, currency), chargedAt: "", basis: "" };
};
/** Only part of the charge, since Stripe would gladly pay that twice. */
const REFUND = refundOf("INV-10426", 10);
const CANCEL: Action = { type: "cancel_subscription", target: "sub_acme_1", plan: "Starter", basis: "" };

test("a refund is paid once, even after Stripe has forgotten its key", async () => {
  const { stripe, writer } = await onStripe();

  const receipt = await writer.perform({ customerId: "cus_acme", action: REFUND, key: "key-1" });
  stripe.forgetKeys();

  expect(await writer.perform({ customerId: "cus_acme", action: REFUND, key: "key-1" })).toBe(receipt);
  expect(stripe.newRefunds()).toMatchObject([{ id: receipt, charge: "ch_INV10426", amount: 1000 }]);
  expect(stripe.callsTo("POST")).toMatchObject([
    { headers: { authorization: `Bearer ${WRITE_KEY}`, "idempotency-key": "key-1" } },
  ]);
});

test("two attempts at the same moment pay once", async () => {
  const { stripe, writer } = await onStripe();

  await Promise.all([1, 2].map(() => writer.perform({ customerId: "cus_acme", action: REFUND, key: "key-1" })));

  expect(stripe.newRefunds()).toHaveLength(1);
});

test.for([
  ["POST", REFUND],
  ["DELETE", CANCEL],
] as const)("a %s whose response is lost is not sent again, and can be looked up", async ([method, action]) => {
  const { stripe, writer } = await onStripe();
  stripe.fail(method, "lost", 1);
  expect(await writer.receiptFor({ customerId: "cus_acme", action, key: "key-1" })).toBeUndefined();

  await expect(writer.perform({ customerId: "cus_acme", action, key: "key-1" })).rejects.toThrow(
    "connection to Stripe",
  );

  expect(await writer.receiptFor({ customerId: "cus_acme", action, key: "key-1" })).toMatch(/^(re|sub)_/);
  expect(await writer.receiptFor({ customerId: "cus_acme", action, key: "another-key" })).toBeUndefined();
  expect(stripe.callsTo(method)).toHaveLength(1);
});

test.for([
  ["jpy", 500],
  ["isk", 50_000],
] as const)("500 %s is sent as %i", async ([currency, amount]) => {
  const { stripe, writer } = await onStripe(account({ invoices: [paid("INV-100", { currency, amount: 900 })] }));

  await writer.perform({ customerId: "cus_1", action: refundOf("INV-100", 500, currency), key: "key-1" });

  expect(stripe.newRefunds()).toMatchObject([{ amount }]);
});

test.for([
  ["pending", ActionPending],
  ["requires_action", ActionPending],
  ["failed", ActionRefused],
] as const)("a refund that is %s is never called done, then or when looked up", async ([status, verdict]) => {
  const { stripe, writer } = await onStripe();
  stripe.behaviour.refundStatus = status;

  await expect(writer.perform({ customerId: "cus_acme", action: REFUND, key: "key-1" })).rejects.toThrow(verdict);
  await expect(writer.receiptFor({ customerId: "cus_acme", action: REFUND, key: "key-1" })).rejects.toThrow(verdict);
});

test.for([
  [403, "approval_required", "pending"],
  [400, "approval_required", "pending"],
  [403, "action_blocked", "refused"],
  [403, "more_permissions_required", "refused"],
  [401, "api_key_expired", "refused"],
  [400, "charge_already_refunded", "refused"],
  [409, "idempotency_key_in_use", "unknown"],
  [429, "lock_timeout", "unknown"],
  [500, "internal", "unknown"],
] as const)("HTTP %i %s leaves a refund %s", async ([status, code, verdict]) => {
  const { stripe, writer } = await onStripe();
  stripe.fail("POST", stripeError(status, code));

  const error = await writer
    .perform({ customerId: "cus_acme", action: REFUND, key: "key-1" })
    .catch((thrown) => thrown);

  expect(error).toBeInstanceOf(Error);
  expect(error instanceof ActionPending ? "pending" : error instanceof ActionRefused ? "refused" : "unknown").toBe(
    verdict,
  );
  expect(stripe.callsTo("POST")).toHaveLength(1);
});

test.for([REFUND, CANCEL])("a $type on another customer's record is refused unsent", async (action) => {
  const { stripe, writer } = await onStripe();

  await expect(writer.perform({ customerId: "cus_birchwood", action, key: "key-1" })).rejects.toThrow(ActionRefused);
  expect(stripe.calls.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("stripe-stateful-mock, which others wrote, agrees that one key is one refund", async () => {
  const server = createExpressApp().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stripe = stripeClient("sk_test_mock", url, { timeoutSeconds: 15, maxRecords: 200 });
  const { id: charge } = await stripe.charges.create({ amount: 4900, currency: "usd", source: "tok_visa" });

  const receipt = await createRefund(stripe, { charge, amount: 1000 }, "key-1");

  expect(await createRefund(stripe, { charge, amount: 1000 }, "key-1")).toBe(receipt);
  expect(await earlierRefund(stripe, charge, "key-1")).toBe(receipt);
  expect(await earlierRefund(stripe, charge, "key-2")).toBeUndefined();
  await expect(createRefund(stripe, { charge, amount: 2000 }, "key-1")).rejects.toThrow(ActionPending);
  await expect(createRefund(stripe, { charge, amount: 4900 }, "key-2")).rejects.toThrow(ActionRefused);
  expect((await stripe.charges.retrieve(charge)).amount_refunded).toBe(1000);
});

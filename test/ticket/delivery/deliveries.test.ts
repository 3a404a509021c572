import { expect, test } from "vitest";
import { type DeliveryEvent, deliveriesOwed, deliveryProgress } from "../../../src/ticket/delivery/index.ts";
import { inSlack, story } from "../story.ts";

const [post, ts] = ["card", "2.000001"];

function withCardPosted() {
  const { when, ticket } = story(inSlack({ channel: "C0SUPPORT", ts: "1.000001" }));
  const record = (event: DeliveryEvent) => when({ type: "RecordDelivery", event });
  record({ type: "PostStarted", post, attempt: 1, replaces: null });
  record({ type: "PostShown", post, ts, edition: 1 });
  return { ticket, record };
}

test.each([
  [true, ["card"]],
  [false, []],
])("an update that fails after its turn has passed on is drawn over, if it may have landed: %s", (landed, owed) => {
  const { ticket, record } = withCardPosted();
  record({ type: "PostStarted", post, attempt: 2, replaces: ts, update: true });
  record({ type: "PostStarted", post, attempt: 3, replaces: ts, update: true });
  record({ type: "PostShown", post, ts, edition: ticket().editions.card ?? 0 });

  record({ type: "PostFailed", post, attempt: 2, mayHaveLanded: landed });

  expect(deliveriesOwed(ticket()).map(({ key }) => key)).toEqual(owed);
});

test("an update with no known result is no reason to search the thread for another card", () => {
  const { ticket, record } = withCardPosted();

  record({ type: "PostStarted", post, attempt: 2, replaces: ts, update: true });

  expect(deliveryProgress(ticket(), post)).toMatchObject({ ts, started: false });
});

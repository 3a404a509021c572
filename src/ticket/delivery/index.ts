// Where a ticket is shown, and which of its messages are behind it.

export { cardThreadOf, type Delivery, deliveriesOwed, otherThreadsOf, recordDelivery } from "./deliveries.ts";
export { Destination } from "./destination.ts";
export { DeliveryEvent } from "./events.ts";
export {
  DELIVERY_LEASE_MS,
  type DeliveryProgress,
  type DeliveryState,
  deliveryFolds,
  deliveryHeldUntil,
  deliveryProgress,
  editionsAfter,
  NOTHING_DELIVERED,
} from "./fold.ts";
export { redrawsFor } from "./redraws.ts";

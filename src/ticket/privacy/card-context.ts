// An order number can have a card's prefix, length and check digit. Only what is written beside it tells them apart.

const REACH = 60;

const either = (names: string): string => `(?:${names.trim().split(/\s+/).join("|")})`;

/** What forms and receipts call the numbers that a specialist needs to read. */
const RECORD = either(`
  order ord invoice inv po receipt tracking ean gtin upc isbn sscc barcode imei iccid
  bestell(?:ung)? auftrags? rechnungs? sendungs commande facture suivi pedido factura fatura encomenda seguimiento
  ordine fattura bestelling bestel factuur ordre faktur[ay] tilaus zamówienia sipariş заказа?
`);
/** "For reference" may introduce anything, so these count only with a word for "number". */
const VAGUE_RECORD = either("reference ref transaction txn");
const UNSPACED_RECORD = either("注文番号 請求書番号 订单编?号 訂單編?號 주문\\s?번호");
const NUMBER = `[ _-]?${either("number nummer numero num nr no n[º°] id numarası")}`;
const MARKS = `[ .:：#№="'-]{0,4}$`;
const IS = `(?: ${either("is ist lautet est es é è")}|[は是])?`;

const LABEL = new RegExp(
  `(?:(?<!\\p{L})(?:${RECORD}(?<number>${NUMBER})?|${VAGUE_RECORD}${NUMBER})|${UNSPACED_RECORD})(?<link>${IS}${MARKS})`,
  "iu",
);
const LIST_LABEL = /\b(?:orders|invoices|(?:order|invoice) (?:numbers|ids))\b[\d\s,:#-]*$/i;

const CARD = either(`
  card cc visa amex maestro diners jcb unionpay rupay karte carte tarjeta cart[aã] kaart карт カード 卡 카드
`);
/** No digit may lie between, so the "card" of an earlier mask says nothing of the next number. */
const CARD_NAME = new RegExp(`${CARD}\\D{0,40}$`, "iu");
const EXPIRY_OR_CODE =
  /^[\s,;|(]{0,4}(?:(?:\p{L}{1,10}[ .:]{0,3}){0,2}(?:0[1-9]|1[0-2]) ?\/ ?(?:20)?[2-4]\d(?![\d/])|(?:cvv|cvc))/iu;

export interface CardContext {
  /** It directly follows the label of an order, an invoice or the like. */
  labelledOtherwise: boolean;
  /** A word for a card comes shortly before it. */
  calledCard: boolean;
  /** An expiry date or a security code comes directly after it. */
  hasCardDetails: boolean;
}

export function contextOf(text: string, start: number, end: number): CardContext {
  const before = text.slice(Math.max(0, start - REACH), start);
  const calledCard = CARD_NAME.test(before);
  const label = LABEL.exec(before)?.groups;
  // In "the card for the order: …", the order is not what the colon introduces.
  const introducesCard = calledCard && !label?.number && /[:\p{L}]/u.test(label?.link ?? "");
  return {
    // A single order number is not written with spaces.
    labelledOtherwise: /\s/.test(text.slice(start, end)) ? LIST_LABEL.test(before) : !!label && !introducesCard,
    calledCard,
    hasCardDetails: EXPIRY_OR_CODE.test(text.slice(end, end + REACH)),
  };
}

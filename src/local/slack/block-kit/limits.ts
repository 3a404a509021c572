/** Slack's limits. A length is in characters unless its name says otherwise. */
export const LIMITS = {
  ackMs: 3_000,
  triggerMs: 3_000,
  eventRetries: 3,
  responseUrl: { uses: 5, lifetimeMs: 30 * 60_000 },
  page: { usual: 100, largest: 999 },
  // `blockText` is undocumented: Slack has been seen to refuse a message near 13,200.
  message: { blocks: 50, postedText: 40_000, updatedText: 4_000, blockText: 13_000, markdown: 12_000, charts: 2 },
  modal: { blocks: 100, label: 24, privateMetadata: 3_000 },
  viewBytes: 250_000,
  home: { blocks: 100, privateMetadata: 3_000 },
  id: 255,
  url: 3_000,
  text: 3_000,
  placeholder: 150,
  section: { fields: 10, fieldText: 2_000 },
  header: { text: 150 },
  context: { elements: 10 },
  actions: { elements: 25 },
  image: { text: 2_000 },
  input: { label: 2_000, value: 3_000 },
  button: { text: 75, value: 2_000 },
  confirm: { title: 100, text: 300, button: 30 },
  // Sources give 75 or 150 for an option's value. What passes the smaller passes both.
  option: { text: 75, value: 75 },
  options: { select: 100, choice: 10, overflow: 5 },
  // `title` also limits the axes' labels, and `series` a pie's segments.
  chart: { title: 50, label: 20, series: 12, points: 20 },
  richText: { listIndent: 8 },
} as const;

/** What `--without` can take out of the bundled source, to show that the simulation notices. */
export const SAFEGUARDS = {
  "remedy-fence": {
    file: "src/ticket/actions/execution.ts",
    from: "if (command.attempt !== remedy.attempt) return;",
    to: "",
  },
  "post-fence": {
    file: "src/ticket/delivery/deliveries.ts",
    from: "event.attempt === attempts + 1 && ",
    to: "",
  },
  "idempotency-key": {
    file: "src/work/jobs/remedy.ts",
    from: "key: `backline-",
    to: "key: Math.random() + `backline-",
  },
  "thread-check": {
    file: "src/work/jobs/remedy.ts",
    from: "const source = ticket && slackSourceOf(ticket);",
    to: "const source = undefined;",
  },
  "approver-check": {
    file: "src/ticket/escalations/decisions.ts",
    from: "authorityGap(by.id, { approval: escalation, ticket, now }, controls) ?? ",
    to: "",
  },
  "budget-check": {
    file: "src/work/jobs/run.ts",
    from: 'return { kind: "over_budget", limit: reservation.refused };',
    to: 'return { kind: "reserved", settle: async () => {} };',
  },
};

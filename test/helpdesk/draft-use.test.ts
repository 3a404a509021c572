import { expect, test } from "vitest";
import { useOfDraft } from "../../src/common/draft-use.ts";

const BODY =
  "You were charged twice on 3 May. We have refunded $49.00 to your card, and it should arrive within five days.";
const DRAFT = `Hi Kim,\n\n${BODY}\n\nBest regards,\nThe Acme team`;
const JAPANESE = "二重に請求されていたため、返金いたしました。五営業日以内にカードへ反映されます。";

test.for([
  BODY,
  `Hello Kimberly!\n${BODY.toUpperCase().replaceAll(". ", ".\n\n  ")}\nCheers\nSam Agent\nAcme Inc.\n+1 555 0100`,
  `Hey there, ${BODY}\n-- \nSam. This email is confidential, and is meant only for the person named in it.`,
  `${DRAFT}\n\nOn Mon, 4 May 2026 at 10:02, Kim <kim@acme.example> wrote:\n> Why was I charged twice?`,
  `${BODY}\n\nVon: Kim <kim@acme.example>\nGesendet: 4. Mai 2026 10:02\nWarum zweimal?`,
  BODY.replaceAll(" ", ""),
])("%j is the draft as it was", (sent) => {
  expect(useOfDraft(DRAFT, sent)).toEqual({ use: "as_is", nearness: 1 });
});

test.for([
  DRAFT.replace("$49.00", "$4900"),
  DRAFT.replace("have refunded", "have not refunded"),
  `${BODY}\nI have also moved you to the annual plan.`,
  `${BODY}\nNew total: $20`,
  "We have refunded $49.00 to your card, and it should arrive soon.",
])("%j is an edit", (sent) => {
  expect(useOfDraft(DRAFT, sent).use).toBe("edited");
});

test.for([
  "Hi Kim,\n\nThe second charge on your card is for another workspace, so we cannot refund it.\n\nBest regards,\nThe Acme team",
  `Let me check with finance.\n\n> ${BODY}`,
  "",
])("%j did not use the draft", (sent) => {
  expect(useOfDraft(DRAFT, sent).use).toBe("unused");
});

test("a language without spaces is compared as well", () => {
  const sent = [`山田様\n${JAPANESE}`, JAPANESE.replace("五営業日", "十日"), "パスワードは設定画面から変更できます。"];

  expect(sent.map((reply) => useOfDraft(JAPANESE, reply).use)).toEqual(["as_is", "edited", "unused"]);
});

test("a changed first word is no greeting", () => {
  expect(useOfDraft("Yes, that plan includes single sign-on.", "No, that plan includes single sign-on.").use).toBe(
    "edited",
  );
});

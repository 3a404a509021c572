import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { clientOf, KIMS_TICKET, startIntercom } from "../support/helpdesk/helpdesks.ts";

const SPEC = process.env.TEST_INTERCOM_SPEC ?? join(PACKAGE_DIR, "../shared/facts/openapi/intercom-2.16.json");
/** The specification leaves out how articles are paged. */
const UNDECLARED = ["/articles per_page", "/articles page"];

test.skipIf(!existsSync(SPEC))("every request to Intercom is one that its specification allows", async () => {
  // Ajv refuses `nullable` on a schema that has no type.
  const spec = JSON.parse(readFileSync(SPEC, "utf8"), (_, value) =>
    value?.nullable && !value.type ? { ...value, nullable: undefined } : value,
  );
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false }).addSchema(spec, "spec");
  const desk = await startIntercom();
  const client = clientOf(desk);
  const ids = [1, 2, 3].map(() => desk.createTicket(KIMS_TICKET).id);
  desk.articles.push(...[1, 2, 3].map((id) => ({ id, title: "Refunds", html: "<p>Five days.</p>" })));
  await client.addNote?.(ids[0] ?? "", { key: "k", parts: [{ text: "A draft." }] });
  for (const id of ids) desk.solve(id);
  await Promise.all([
    client.check(),
    client.checkArticles(),
    client.articles(),
    client.solved(3),
    client.changedSince(new Date(0)),
  ]);

  const used = new Set<string>();
  for (const { method, url, headers, body } of desk.requests) {
    const template = Object.keys(spec.paths).find(
      (path) => path.replace(/\{\w+\}/, "ID") === url.pathname.replace(/\d+/, "ID"),
    );
    const operation = spec.paths[template ?? ""]?.[method.toLowerCase()];
    expect(operation, `${method} ${url.pathname}`).toBeDefined();
    used.add(operation.operationId);
    expect(spec.components.schemas.intercom_version.enum).toContain(headers["intercom-version"]);

    const declared = operation.parameters.map(({ name }: { name: string }) => `${template} ${name}`);
    for (const name of url.searchParams.keys()) expect([...declared, ...UNDECLARED]).toContain(`${template} ${name}`);
    const schema = operation.requestBody?.content["application/json"].schema.$ref;
    if (schema) expect(ajv.validate(`spec${schema}`, body), `${JSON.stringify(body)}: ${ajv.errorsText()}`).toBe(true);
    // The specification also allows a public comment.
    if (operation.operationId === "replyConversation") expect(body).toMatchObject({ message_type: "note" });
  }
  expect(used.size).toBe(7);
});

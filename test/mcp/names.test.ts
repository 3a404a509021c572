import { expect, test } from "vitest";
import { inputForServer, schemaForModels } from "../../src/tools/mcp-names.ts";

const TEXT = { type: "string" };

test("an argument is renamed wherever a schema can hold one, and named back", () => {
  const schema = schemaForModels({
    properties: {
      "a b": TEXT,
      a_b: { $ref: "#/properties/a%20b" },
      default: { anyOf: [{ items: { properties: { $top: true }, required: ["$top"] } }], default: [{ $top: 1 }] },
    },
    $defs: { Long: { properties: { ["x".repeat(65)]: TEXT, "": TEXT } } },
  });
  const [spaced = "", top = "", long = "", empty = ""] = new Set(JSON.stringify(schema).match(/\w*_[\da-f]{12}/g));

  expect(schema.properties).toMatchObject({
    [spaced]: { title: "a b" },
    a_b: { $ref: `#/properties/${spaced}` },
    default: { anyOf: [{ items: { required: [top] } }], default: [{ $top: 1 }] },
  });
  expect(long).toHaveLength(64);
  expect(inputForServer({ [spaced]: top, a_b: 2, default: [{ [top]: 3, [long]: 4, [empty]: 5 }] }, schema)).toEqual({
    "a b": top,
    a_b: 2,
    default: [{ $top: 3, ["x".repeat(65)]: 4, "": 5 }],
  });
});

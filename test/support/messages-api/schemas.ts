import { reject } from "./rejection.ts";
import type { Request } from "./request.ts";

type Schema = Record<string, unknown>;
type Located = { schema: Schema; path: string };

const MAX_STRICT_TOOLS = 20;
const MAX_OPTIONAL_PROPERTIES = 24;
const MAX_UNION_PROPERTIES = 16;

const TYPES = new Set<unknown>(["object", "array", "string", "number", "integer", "boolean", "null"]);
const FORMATS = new Set<unknown>("date-time time date duration email hostname uri ipv4 ipv6 uuid".split(" "));
const TYPING_KEYWORDS = ["type", "enum", "const", "anyOf", "allOf", "$ref"];
const KEYWORDS = new Set([
  ...TYPING_KEYWORDS,
  ...["properties", "required", "additionalProperties", "items", "minItems", "format", "pattern"],
  ...["$schema", "$defs", "definitions", "title", "description", "default"],
]);
const PROPERTY_KEY = /^[a-zA-Z0-9_.-]{1,64}$/;
const BACKREFERENCE_BOUNDARY_OR_LOOKAROUND = /\\[1-9bB]|\(\?<?[=!]/;

export function checkTools({ tools, tool_choice }: Request): void {
  const names = tools.map(({ name }) => name);
  if (new Set(names).size < names.length) reject("tools: tool names must be unique");
  if (tool_choice.type === "any" && names.length === 0) reject("tool_choice: no tools were given");
  if (tool_choice.type === "tool" && !names.includes(tool_choice.name)) reject("tool_choice: no tool has that name");

  for (const [index, { input_schema }] of tools.entries()) {
    if (input_schema.type !== "object" || ["anyOf", "oneOf", "allOf"].some((keyword) => keyword in input_schema)) {
      reject(`tools.${index}.input_schema: the top level must be a plain object schema`);
    }
    for (const key of propertyKeysIn(input_schema)) {
      if (!PROPERTY_KEY.test(key))
        reject(
          `tools.${index}.custom.input_schema.properties: Property keys should match pattern '${PROPERTY_KEY.source}'`,
        );
    }
  }
}

function propertyKeysIn(node: unknown): string[] {
  if (typeof node !== "object" || node === null) return [];
  return Object.entries(node).flatMap(([keyword, value]) =>
    keyword === "properties" && isSchema(value)
      ? [...Object.keys(value), ...Object.values(value).flatMap(propertyKeysIn)]
      : propertyKeysIn(value),
  );
}

/** The API takes such a schema, and models up to 5.5 then skip the property. Any role can be given one of those. */
function checkPropertyOrder({ schema, path }: Located): void {
  const names = Object.keys(isSchema(schema.properties) ? schema.properties : {});
  const isRequired = (name: string) => listOf(schema.required).includes(name);
  const skipped = names.slice(0, names.findLastIndex(isRequired) + 1).find((name) => !isRequired(name));
  if (skipped) reject(`${path}: the optional "${skipped}" comes before a required property`);
}

/** The rules for what the API compiles into a grammar: strict tools and the output format. */
export function checkStrictSchemas({ tools, output_config: { format } }: Request): void {
  const roots = tools.flatMap(({ strict, input_schema }, index) =>
    strict ? [{ schema: input_schema, path: `tools.${index}.input_schema` }] : [],
  );
  checkCount(roots.length, MAX_STRICT_TOOLS, "strict tools");
  if (format) roots.push({ schema: format.schema, path: "output_config.format.schema" });

  const nodes = roots.flatMap(withDescendants);
  for (const node of nodes) checkKeywords(node);
  for (const node of nodes) checkPropertyOrder(node);
  for (const root of roots) checkReferences(root, root.schema, []);

  const properties = nodes.flatMap(({ schema }) =>
    Object.entries(isSchema(schema.properties) ? schema.properties : {}).map(([name, property]) => ({
      optional: !listOf(schema.required).includes(name),
      union: isSchema(property) && ("anyOf" in property || Array.isArray(property.type)),
    })),
  );
  checkCount(properties.filter(({ optional }) => optional).length, MAX_OPTIONAL_PROPERTIES, "optional properties");
  checkCount(properties.filter(({ union }) => union).length, MAX_UNION_PROPERTIES, "union-typed properties");
}

function checkCount(count: number, limit: number, what: string): void {
  if (count > limit) reject(`Too many ${what}: ${count} across all schemas, where the limit is ${limit}`);
}

function checkKeywords({ schema, path }: Located): void {
  const refuse = (why: string): never => reject(`${path}: ${why}`);
  const types = listOf(schema.type);

  for (const keyword of Object.keys(schema)) if (!KEYWORDS.has(keyword)) refuse(`"${keyword}" is not supported`);
  if (!TYPING_KEYWORDS.some((keyword) => keyword in schema)) refuse("a schema must have a type");
  if (!types.every((type) => TYPES.has(type))) refuse("unknown type");
  if ("anyOf" in schema && "type" in schema) refuse('"anyOf" beside "type" is not supported');
  if (listOf(schema.allOf).some((part) => isSchema(part) && "$ref" in part)) refuse('"allOf" cannot hold a "$ref"');
  if (types.includes("object") && schema.additionalProperties !== false) refuse('"additionalProperties" must be false');
  if ("minItems" in schema && schema.minItems !== 0 && schema.minItems !== 1) refuse('"minItems" must be 0 or 1');
  if ("format" in schema && !FORMATS.has(schema.format)) refuse(`format "${schema.format}" is not supported`);
  if (BACKREFERENCE_BOUNDARY_OR_LOOKAROUND.test(String(schema.pattern ?? ""))) refuse('"pattern" is too complex');
  if ([...listOf(schema.enum), schema.const].some((value) => typeof value === "object" && value !== null)) {
    refuse('"enum" and "const" take only primitive values');
  }
}

function checkReferences(start: Located, root: Schema, following: readonly string[]): void {
  for (const { schema, path } of withDescendants(start)) {
    if (!("$ref" in schema)) continue;
    const reference = String(schema.$ref);
    if (following.includes(reference)) reject(`${path}: recursive schemas are not supported`);

    const [origin, ...steps] = reference.split("/");
    const target = steps.reduce<unknown>((node, step) => (isSchema(node) ? node[step] : undefined), root);
    if (origin !== "#" || !isSchema(target)) reject(`${path}: "$ref" must point inside the same schema`);
    checkReferences({ schema: target, path }, root, [...following, reference]);
  }
}

function withDescendants({ schema, path }: Located): Located[] {
  const children = ["properties", "$defs", "definitions", "anyOf", "allOf"].flatMap((keyword) =>
    Object.entries(schema[keyword] ?? {}).map(([name, child]): [string, unknown] => [`${keyword}.${name}`, child]),
  );
  if ("items" in schema) children.push(["items", schema.items]);

  const below = children.flatMap(([step, child]) =>
    isSchema(child)
      ? withDescendants({ schema: child, path: `${path}.${step}` })
      : reject(`${path}.${step}: a schema must be an object`),
  );
  return [{ schema, path }, ...below];
}

function isSchema(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function listOf(value: unknown): unknown[] {
  return value === undefined ? [] : [value].flat();
}

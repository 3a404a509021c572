import { createHash } from "node:crypto";

// Claude allows fewer names than MCP does, and one that it does not allow fails every request that offers the tool.

const MAX_LENGTH = 64;
/** Their values are examples of the input, and no schemas. */
const DATA_KEYWORDS = new Set(["const", "default", "enum", "examples"]);
/** Their keys are an author's own words, and no keywords. */
const SCHEMAS_BY_NAME = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);

type Json = Record<string, unknown>;

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** The digest keeps apart two that would come out the same. */
function allowedName(wanted: string, forbidden: RegExp): string {
  const safe = wanted.replace(forbidden, "_");
  const isAllowed = safe === wanted && safe !== "" && safe.length <= MAX_LENGTH;
  return isAllowed ? safe : `${safe.slice(0, MAX_LENGTH - 13)}_${digest(wanted)}`;
}

export function toolNameForModels(wanted: string): string {
  return allowedName(wanted, /[^\w-]/g);
}

function argumentNameForModels(wanted: string): string {
  return allowedName(wanted, /[^\w.-]/g);
}

/**
 * Renames arguments at any depth. Each keeps its real name as its title, so a model can match it to the tool's
 * description, and a saved conversation holds all that is needed to name it back.
 */
export function schemaForModels<Schema extends Json>(schema: Schema): Schema {
  const renamed = new Map<unknown, string>();
  const titled = mapSchemas(schema, (one) => {
    if (!isObject(one.properties)) return one;
    const properties = Object.entries(one.properties).map(([name, property]) => {
      const allowed = argumentNameForModels(name);
      if (allowed === name) return [name, property];
      renamed.set(name, allowed);
      return [allowed, { ...(isObject(property) && property), title: name }];
    });
    return { ...one, properties: Object.fromEntries(properties) };
  });

  const inPointer = new Map(
    [...renamed].flatMap(([name, allowed]) => {
      const step = String(name).replaceAll("~", "~0").replaceAll("/", "~1").toWellFormed();
      return [step, encodeURI(step), encodeURIComponent(step)].map((written) => [written, allowed]);
    }),
  );
  return mapSchemas(titled, (one) => ({
    ...one,
    ...(Array.isArray(one.required) && { required: one.required.map((name) => renamed.get(name) ?? name) }),
    ...(typeof one.$ref === "string" && {
      $ref: one.$ref.replace(/(?<=\/properties\/)[^/]*/g, (step) => inPointer.get(step) ?? step),
    }),
  })) as Schema;
}

/** What a model wrote for `schema`, which came from `schemaForModels`, under the names that the server knows. */
export function inputForServer(input: Json, schema: Json): Json {
  const realNames = new Map<string, string>();
  mapSchemas(schema, (one) => {
    for (const [name, property] of Object.entries(isObject(one.properties) ? one.properties : {})) {
      const title = isObject(property) && property.title;
      if (typeof title === "string" && argumentNameForModels(title) === name) realNames.set(name, title);
    }
    return one;
  });
  return JSON.parse(JSON.stringify(input), (_, value) =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([name, inner]) => [realNames.get(name) ?? name, inner]))
      : value,
  );
}

/** Changes a schema and every schema inside it. */
function mapSchemas(node: unknown, change: (schema: Json) => Json): unknown {
  if (Array.isArray(node)) return node.map((item) => mapSchemas(item, change));
  if (!isObject(node)) return node;
  return change(
    mapValues(node, (value, keyword) => {
      if (DATA_KEYWORDS.has(keyword)) return value;
      if (SCHEMAS_BY_NAME.has(keyword) && isObject(value)) return mapValues(value, (one) => mapSchemas(one, change));
      return mapSchemas(value, change);
    }),
  );
}

function mapValues(object: Json, change: (value: unknown, key: string) => unknown): Json {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { z } from "zod";
import { Capability, Effort, type ModelChoice, type Reviewer, type Specialist } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import { readText } from "../common/files.ts";
import { PACKAGE_DIR } from "../common/package.ts";
import { checked, frontMatter } from "../common/parse.ts";
import { spellingAdvice } from "../common/spelling.ts";
import type { Connectors } from "../connectors/records.ts";
import { GENERALIST, REVIEWER, TRIAGE } from "../ticket/plans/index.ts";
import { askHuman } from "../tools/ask-human.ts";
import { type McpTool, mcpToolsOf } from "../tools/mcp.ts";
import type { Tool } from "../tools/tool.ts";
import { TOOLS, withCompanions } from "../tools/toolbox.ts";

const Fields = z.strictObject({
  scope: z.string("say in a sentence what this specialist handles").min(1),
  kb: z.string().optional(),
  tools: z.array(z.string()).default(["search_kb"]),
  model: z.string().optional(),
  effort: Effort.optional(),
  turns: z.int().min(1).default(8),
  capabilities: z.array(Capability).default([]),
});

const ReviewerFields = Fields.pick({ model: true, effort: true, turns: true });

interface Defaults {
  model: ModelChoice;
  connectors: Connectors;
}

/** The desk's own files, and each packaged specialist that it has a folder for. A desk with neither gets them all. */
export async function loadSpecialists(deskDir: string, defaults: Defaults): Promise<Specialist[]> {
  const specialistsIn = async (dir: string) => (await filesIn(dir)).filter(([name]) => name !== REVIEWER);
  const [packaged, own] = await Promise.all([specialistsIn(PACKAGE_DIR), specialistsIn(deskDir)]);
  const named = new Map([...packaged.filter(([name]) => existsSync(join(deskDir, "kb", name))), ...own]);
  const hasArticles = existsSync(join(deskDir, "kb")) || defaults.connectors.helpdesk !== undefined;
  const files = named.size === 0 && hasArticles ? new Map(packaged) : named;
  if (files.size === 0) {
    throw new SetupError(
      `${deskDir} is not a desk: it has no kb folder and no specialists folder. ` +
        "Make one with `backline init`, or name a desk with --desk.",
    );
  }
  const mcp = mcpToolsOf(defaults.connectors.mcp);
  return Promise.all([...files].map(([name, path]) => readSpecialist(name, path, defaults, mcp)));
}

export async function loadReviewer(deskDir: string, fallback: ModelChoice): Promise<Reviewer> {
  const path = new Map(await filesIn(deskDir)).get(REVIEWER) ?? join(PACKAGE_DIR, "specialists", `${REVIEWER}.md`);
  const { fields, body } = frontMatter(await readText(path), path);
  const {
    model = fallback.model,
    effort = fallback.effort,
    turns,
  } = checked(ReviewerFields, fields, `The front matter of ${path}`);
  return { prompt: body.trim(), model, effort, turns };
}

async function filesIn(deskDir: string): Promise<[name: string, path: string][]> {
  const dir = join(deskDir, "specialists");
  const files = existsSync(dir) ? await readdir(dir) : [];
  return files
    .filter((file) => /^(?!\.|readme\.).*\.md$/i.test(file))
    .sort()
    .map((file) => [basename(file, extname(file)).toLowerCase(), join(dir, file)]);
}

async function readSpecialist(
  name: string,
  path: string,
  { model, connectors }: Defaults,
  mcp: ReadonlyMap<string, McpTool>,
): Promise<Specialist> {
  // The name becomes a queue's name.
  if (!/^[a-z][a-z0-9_-]*$/.test(name) || name === TRIAGE || name === GENERALIST) {
    throw new SetupError(
      `Rename ${path}: a specialist's name is letters, digits, - and _, and is not "${TRIAGE}" or "${GENERALIST}".`,
    );
  }
  const { fields, body } = frontMatter(await readText(path), path);
  const own = checked(Fields, fields, `The front matter of ${path}`);
  const named = [...new Set(own.tools)]
    .filter((tool) => tool !== askHuman.name && !mcp.has(tool))
    .map((tool) => toolNamed(tool, path, [...mcp.keys()]));
  const isConnected = ({ connector }: Tool): boolean => connector === undefined || connectors[connector] !== undefined;
  return {
    name,
    scope: own.scope,
    prompt: body.trim(),
    kbs: [own.kb ?? name],
    tools: withCompanions(named.filter(isConnected)).filter(isConnected),
    mcpTools: [...new Set(own.tools)].flatMap((tool) => mcp.get(tool) ?? []),
    model: own.model ?? model.model,
    effort: own.effort ?? model.effort,
    mayAskPeople: own.tools.includes(askHuman.name),
    capabilities: own.capabilities,
    turns: own.turns,
    handlesMoney: named.some(({ proposes }) => proposes),
    hasOwnModel: own.model !== undefined,
  };
}

function toolNamed(name: string, path: string, mcpTools: readonly string[]): Tool {
  const tool = TOOLS.get(name);
  if (tool) return tool;
  const hint = name.includes(".") ? " An MCP tool must also be under its server's tools in backline.yaml." : "";
  throw new SetupError(
    `${path} lists an unknown tool, "${name}". ${spellingAdvice(name, [...TOOLS.keys(), askHuman.name, ...mcpTools])}${hint}`,
  );
}

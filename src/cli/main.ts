import { createRequire } from "node:module";
import { Command, InvalidArgumentError, Option } from "commander";
import { SetupError } from "../common/errors.ts";
import { MODES } from "../ticket/plans/index.ts";
import { note, outputClosed, watchForClosedPipes } from "./print/terminal.ts";

const { version } = createRequire(import.meta.url)("backline/package.json");

const program = new Command("backline")
  .description("A support team's second line, in Slack.")
  .version(version)
  .showHelpAfterError("Add --help to see the options.");

function command(usage: string, description: string, parent = program): Command {
  return parent.command(usage).description(description).option("--desk <dir>", "the desk's folder", ".");
}

function engineOption(fallback: string): Option {
  return new Option("--engine <name>", `who investigates (default: ${fallback})`).choices(["claude", "rules"]);
}

const BY_KEY = "claude when ANTHROPIC_API_KEY is set, else rules";

/** A command that runs the bot on throwaway data, for the sample company unless a desk is named. */
function trial(name: string, description: string, deskDefault: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--desk <dir>", `the desk's folder (default: ${deskDefault})`)
    .option("--port <number>", "the playground's port on this machine (default: any that is free)", portNumber)
    .addOption(engineOption("rules"));
}

function positiveNumber(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above zero, such as 2.50.");
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number up to 65535.");
}

// Each command loads its own modules, so that --help and `tickets` do not wait for Slack's and Anthropic's.
trial(
  "demo",
  "run the sample tickets through the real bot and a local Slack, then open the playground",
  "the sample company",
)
  .option("--once", "exit after the sample tickets, as it does when there is no terminal")
  .action(async (options) => (await import("./commands/demo.ts")).demoCommand(options));

trial(
  "playground",
  "try the bot in a browser, with a local Slack and throwaway data",
  "this folder if it has a kb folder, else the sample company",
).action(async (options) => (await import("./commands/playground.ts")).playgroundCommand(options));

command("init", "write a new desk, leaving any file that is there as it is").action(async (options) =>
  (await import("./commands/init.ts")).initCommand(options),
);

command("doctor", "check the desk and each service that it is set up to use")
  .option("--json", "print one line of JSON for each finding")
  .action(async (options) => (await import("./commands/doctor.ts")).doctorCommand(options));

command("start", "run the bot in Slack")
  .addOption(
    new Option("--role <name>", "take events from Slack, do the work, or both")
      .choices(["all", "slack", "worker"])
      .default("all"),
  )
  .addOption(engineOption(BY_KEY))
  .action(async (options) => (await import("./commands/start.ts")).startCommand(options));

command("ask [text...]", "run tickets without Slack, until each is answered or escalated")
  .option("--file <path>", "JSON Lines or CSV, with id and text")
  .option("--plan <path>", "a plan of tasks, as JSON or YAML, to run in place of triage's")
  .addOption(
    new Option(
      "--mode <name>",
      "triage and specialists, one generalist, or every specialist (default: the desk's)",
    ).choices(MODES),
  )
  .addOption(engineOption(BY_KEY))
  .option("--json", "print one line of JSON for each ticket")
  .action(async (words, options) => (await import("./commands/ask.ts")).askCommand(words, options));

command("eval <file>", "run a gold set as a team, as one agent and with every specialist, and compare them")
  .addOption(engineOption(BY_KEY))
  .option("--max-usd <dollars>", "with Claude, the most that the whole run may spend", positiveNumber, 5)
  .option("--json", "print the results as one line of JSON")
  .action(async (file, options) => (await import("./commands/eval.ts")).evalCommand(file, options));

command("report", "print the weekly report, for the week so far")
  .option("--last-week", "for the last whole week instead")
  .option("--post", "also post it in the reports channel")
  .option("--json", "print it as one line of JSON")
  .action(async (options) => (await import("./commands/report.ts")).reportCommand(options));

command("tickets", "list tickets, newest first")
  .option("--json", "print one line of JSON for each ticket")
  .action(async (options) => (await import("./commands/read.ts")).ticketsCommand(options));

command("show <id>", "print one ticket with its timeline")
  .option("--json", "print one line of JSON")
  .action(async (id, options) => (await import("./commands/read.ts")).showCommand(id, options));

command("audit", "print every decision and action as CSV").action(async (options) =>
  (await import("./commands/audit.ts")).auditCommand(options),
);

command("erase [id]", "remove a ticket's text for good, keeping its cost and who approved what")
  .option("--customer <id-or-email>", "every ticket of this customer, in place of one id")
  .option("--dry-run", "list the tickets, and erase nothing")
  .action(async (id, options) => (await import("./commands/erase.ts")).eraseCommand(id, options));

const kb = program.command("kb").description("search the articles, and manage those saved from resolved tickets");

command("search <query...>", "show the passages that each specialist would find", kb)
  .option("--specialist <name>", "only this specialist")
  .option("--json", "print one line of JSON for each passage")
  .action(async (words, options) => (await import("./commands/kb-search.ts")).searchCommand(words, options));

command("list", "list the saved articles", kb)
  .option("--json", "print one line of JSON for each article")
  .action(async (options) => (await import("./commands/kb.ts")).listCommand(options));

command("export <dir>", "write each as Markdown, to DIR/SPECIALIST/ID.md", kb).action(async (dir, options) =>
  (await import("./commands/kb.ts")).exportCommand(dir, options),
);

command("remove <id>", "remove a saved article, at once for every worker", kb).action(async (id, options) =>
  (await import("./commands/kb.ts")).removeCommand(id, options),
);

function report(error: unknown): void {
  const interrupted = error instanceof Error && error.name === "AbortError";
  if (interrupted && outputClosed.aborted) return;
  if (!interrupted && !(error instanceof SetupError)) throw error;
  note(interrupted ? "Interrupted." : `Error: ${error.message}`);
  process.exitCode = interrupted ? 130 : 1;
}

watchForClosedPipes();
await program.parseAsync().catch(report);

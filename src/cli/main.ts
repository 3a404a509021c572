import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { SetupError } from "../common/errors.ts";
import { note, outputClosed, watchForClosedPipes } from "./terminal.ts";

const { version } = createRequire(import.meta.url)("backline/package.json");

const program = new Command("backline")
  .description("A support team's second line, in Slack.")
  .version(version)
  .showHelpAfterError("Add --help to see the options.");

function command(usage: string, description: string): Command {
  return program.command(usage).description(description).option("--desk <dir>", "the desk's folder", ".");
}

function engineOption(fallback: string): Option {
  return new Option("--engine <name>", `who investigates (default: ${fallback})`).choices(["claude", "rules"]);
}

const BY_KEY = "claude when ANTHROPIC_API_KEY is set, else rules";

// Each command loads its own modules, so that --help and `tickets` do not wait for Slack's and Anthropic's.
program
  .command("demo")
  .description("run the sample tickets through the real bot and a local Slack, on throwaway data")
  .option("--desk <dir>", "the desk's folder (default: the sample company)")
  .addOption(engineOption("rules"))
  .action(async (options) => (await import("./commands/demo.ts")).demoCommand(options));

command("start", "run the bot in Slack")
  .addOption(engineOption(BY_KEY))
  .action(async (options) => (await import("./commands/start.ts")).startCommand(options));

command("ask [text...]", "run tickets without Slack, until each is answered or escalated")
  .option("--file <path>", "JSON Lines or CSV, with id and text")
  .addOption(engineOption(BY_KEY))
  .option("--json", "print one line of JSON for each ticket")
  .action(async (words, options) => (await import("./commands/ask.ts")).askCommand(words, options));

command("tickets", "list tickets, newest first")
  .option("--json", "print one line of JSON for each ticket")
  .action(async (options) => (await import("./commands/read.ts")).ticketsCommand(options));

command("show <id>", "print one ticket with its events")
  .option("--json", "print one line of JSON")
  .action(async (id, options) => (await import("./commands/read.ts")).showCommand(id, options));

function report(error: unknown): void {
  const interrupted = error instanceof Error && error.name === "AbortError";
  if (interrupted && outputClosed.aborted) return;
  if (!interrupted && !(error instanceof SetupError)) throw error;
  note(interrupted ? "Interrupted." : `Error: ${error.message}`);
  process.exitCode = interrupted ? 130 : 1;
}

watchForClosedPipes();
await program.parseAsync().catch(report);

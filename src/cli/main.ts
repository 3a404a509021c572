import { THIS_PROCESS, watchForClosedPipes } from "./host.ts";
import { runCommand } from "./program.ts";

watchForClosedPipes();
process.exitCode = await runCommand(process.argv.slice(2), THIS_PROCESS);

// The model runs in a process of its own, so that neither its work nor a crash in its native code can stop the bot.
import { createBirpc } from "birpc";
import { type EmbeddingService, openEmbeddingService } from "./service.ts";

// Ctrl-C reaches every process in the terminal. The bot still needs this one while it finishes its tickets.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());

const [modelFolder = "", vectorsFolder = ""] = process.argv.slice(2);
createBirpc<object, EmbeddingService>(await openEmbeddingService(modelFolder, vectorsFolder), {
  post: (message) => process.send?.(message),
  on: (listener) => process.on("message", listener),
});
process.send?.("ready");

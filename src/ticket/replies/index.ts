export {
  type BotResponse,
  NO_RESPONSES,
  type RepliesState,
  ReplyMeaning,
  ResponseEvent,
  responseFolds,
} from "./events.ts";
export { askPerson, respondToInstructions, respondToRewrites } from "./responses.ts";
export { finishAside } from "./understanding.ts";

import { setFlagsFromString } from "node:v8";

/** On a machine with plenty of memory V8 lets garbage grow to several times the live heap. A bot that stays up should not. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=60");
}

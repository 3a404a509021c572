import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** On a machine with plenty of memory V8 lets garbage grow to several times the live heap. A bot that stays up should not. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=60");
  // Each collection sets the size at which the next one starts, and the last was made under the old rule.
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
}

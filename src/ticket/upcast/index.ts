// Reading stored events: bringing those of an older release up to date, and parsing them.

export { EVENT_VERSION, readEvents } from "./upcast.ts";

import { startPushSwitch } from "./push.js";

await startPushSwitch();

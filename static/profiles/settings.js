import { startPushSwitch } from "../notifications/push.js";

await startPushSwitch();

// Starts the explorer: the sign-in form until there is a key, and then the shell.

import { resume } from "./lib/session.js";
import { finishSignOn } from "./lib/sign-on.js";
import { applyTheme } from "./lib/theme.js";
import { openShell } from "./shell.js";
import { askForKey } from "./sign-in.js";

applyTheme();
try {
  if (!(await finishSignOn()) && !(await resume())) await askForKey();
} catch (error) {
  await askForKey(error);
}
openShell();

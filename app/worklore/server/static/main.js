// Starts the explorer: the sign-in form until there is a key, and then the shell.

import { resume } from "./lib/session.js";
import { finishSignOn } from "./lib/sign-on.js";
import { applyTheme } from "./lib/theme.js";
import { openShell } from "./shell.js";
import { askForKey } from "./sign-in.js";

const outcome = (promise) =>
  promise.then(
    (done) => [done],
    (error) => [false, error],
  );

applyTheme();
const [signedOn, signOnError] = await outcome(finishSignOn());
const [resumed, keyError] = signedOn || signOnError ? [] : await outcome(resume());
if (!signedOn && !resumed) await askForKey({ keyError, signOnError });
openShell();

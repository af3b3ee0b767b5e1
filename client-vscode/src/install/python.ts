import { SetupError } from "../errors";
import type { Programs } from "./programs";
import { execute, type ProcessContext } from "./subprocess";

const SETTING = "ablato.pythonPath";
const OLDEST_MINOR = 11;
const NEWEST_MINOR = 15;
const NEEDED = `Ablato needs Python 3.${OLDEST_MINOR} or later`;
const NAMES = ["python3", "python", "py"];
for (let minor = NEWEST_MINOR; minor >= OLDEST_MINOR; minor--) NAMES.push(`python3.${minor}`);

/**
 * The configured Python, else the first on the PATH that is known to work. A newer one is the
 * last resort, because packages take months to publish wheels for it.
 */
export async function findPython(
  configured: string,
  programs: Programs,
  context: ProcessContext,
): Promise<string> {
  const candidates = configured
    ? [programs.fromSetting(SETTING, configured)]
    : NAMES.flatMap((name) => programs.named(name));
  let tooOld = "";
  let untested = "";
  for (const python of candidates) {
    const { output } = await execute(python, ["--version"], context);
    const [version, major, minor] = /^Python (\d+)\.(\d+)/m.exec(output) ?? [];
    if (Number(major) === 3 && Number(minor) >= OLDEST_MINOR) {
      if (Number(minor) <= NEWEST_MINOR) return python;
      untested ||= python;
    } else if (version) {
      tooOld ||= `${python} is ${version}`;
    }
  }
  if (untested) return untested;
  const found = tooOld || (configured ? `${configured} is not Python` : "none is on the PATH");
  const cure = `Install it from python.org and restart VS Code, or give its path in ${SETTING}.`;
  throw new SetupError(`${NEEDED}, but ${found}. ${cure}`, SETTING);
}

/** Finding and installing the server, with shell scripts standing in for the programs. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { type InstallContext, PrivateEnvironment } from "../src/install/environment";
import { explainFailure } from "../src/install/failures";
import { locateServer } from "../src/install/locate";
import { Programs } from "../src/install/programs";
import { findPython } from "../src/install/python";

const root = fs.mkdtempSync(path.join(tmpdir(), "ablato test "));
after(() => fs.rmSync(root, { recursive: true }));

const folder = (): string => fs.mkdtempSync(path.join(root, "folder-"));
const ignore = (): void => undefined;

function script(name: string, body = ""): string {
  const file = path.join(folder(), name);
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

function searching(programs: string[], untrusted: string[] = []): Programs {
  return new Programs(programs.map((each) => path.dirname(each)).join(":"), untrusted);
}

function context(changes: Partial<InstallContext> = {}): InstallContext {
  const { signal } = new AbortController();
  return { cwd: root, env: process.env, signal, log: ignore, uv: undefined, ...changes };
}

const PYTHON = script("python3", 'mkdir "$5/bin" && ln -s /bin/sh "$5/bin/python"');

function environmentFor(wheelText: string, home = folder()) {
  const wheel = path.join(folder(), "ablato.whl");
  fs.writeFileSync(wheel, wheelText);
  return { home, wheel, environment: new PrivateEnvironment(home, wheel) };
}

test("the server comes from the setting, then the PATH, then the private copy", () => {
  const [configured, onPath] = [script("mine"), script("ablato")];
  const copy = { folder: "/env", python: "/env/bin/python", extras: [] };
  assert.equal(locateServer(configured, searching([onPath]), copy, ignore)?.command, configured);
  assert.equal(locateServer("", searching([onPath]), copy, ignore)?.command, onPath);
  assert.deepEqual(locateServer("", searching([]), copy, ignore)?.args, [
    "-I",
    "-m",
    "ablato",
    "lsp",
  ]);
  assert.equal(locateServer("", searching([]), undefined, ignore), undefined);
});

test("a wrong setting is an error even when the PATH has a server", () => {
  const onPath = script("ablato");
  for (const value of [path.join(root, "gone"), path.relative(".", onPath), root]) {
    assert.throws(
      () => locateServer(value, searching([onPath]), undefined, ignore),
      /cannot be run/,
    );
  }
});

test("relative PATH entries are skipped, for children too", () => {
  const programs = new Programs(`:.:${path.relative(".", path.dirname(script("ablato")))}`, []);
  assert.deepEqual(programs.named("ablato"), []);
  assert.equal(programs.environment.PATH, "");
});

test("a program in an untrusted folder is not used, directly or through a link", () => {
  const [inside, outside] = [script("ablato"), script("ablato")];
  const link = path.join(folder(), "ablato");
  fs.symlinkSync(inside, link);
  assert.deepEqual(searching([inside, link, outside]).named("ablato"), [inside, link, outside]);
  const programs = searching([inside, link, outside], [path.dirname(inside)]);
  assert.deepEqual(programs.named("ablato"), [outside]);
  assert.throws(() => programs.fromSetting("ablato.serverPath", link), /untrusted folder/);
});

test("a Python newer than any that is known to work is the last resort", async () => {
  const future = script("python3", "echo Python 3.16.0");
  const known = script("python3.15", "echo Python 3.15.1");
  assert.equal(await findPython("", searching([future, known]), context()), known);
  assert.equal(await findPython("", searching([future]), context()), future);
  assert.equal(await findPython(future, searching([known]), context()), future);
});

test("a Python that is old or broken is passed over, and named if there is no other", async () => {
  const old = script("python3", "echo Python 3.9.6");
  const broken = script("python3", "exit 9");
  const good = script("python3.11", "echo Python 3.11.0");
  assert.equal(await findPython("", searching([old, broken, good]), context()), good);
  await assert.rejects(findPython("", searching([old]), context()), /is Python 3\.9\. Install/);
  await assert.rejects(findPython(old, searching([good]), context()), /is Python 3\.9\. Install/);
  await assert.rejects(findPython("", searching([]), context()), /none is on the PATH/);
});

test("a failed install names its next step", () => {
  const cases = [
    ["python: No module named ensurepip", /python3-venv/],
    ["NewConnectionError\nNo matching distribution found for numpy", /network/],
    ["error: Failed to fetch: invalid peer certificate", /PIP_CERT/],
    ["No matching distribution found for xllamacpp", /ablato\.pythonPath/],
    ["OSError: No space left on device", /disk is full/],
    ["Something new", /the log/],
  ] as const;
  for (const [output, advice] of cases) assert.match(explainFailure(output).message, advice);
});

test("installs name the wheel by path, and a new wheel needs a new install", async () => {
  const { environment, wheel, home } = environmentFor("one");
  const lines: string[] = [];
  const install = context({ uv: script("uv", 'echo "got $5"'), log: (line) => lines.push(line) });
  await environment.create(PYTHON, install);
  await environment.install(environment.current()?.folder ?? "", ["local"], install);
  const received = lines.filter((line) => line.startsWith("got "));
  assert.deepEqual(received, [`got ${wheel}`, `got ${wheel}[local]`]);
  assert.deepEqual(environment.current()?.extras, ["local"]);
  const updated = environmentFor("two", home).environment;
  assert.equal(updated.current(), undefined);
  assert.ok(updated.wasEverInstalled());
});

test("a failed or cancelled install leaves nothing behind", async () => {
  const { environment, home } = environmentFor("one");
  await assert.rejects(
    environment.create(PYTHON, context({ uv: script("uv", "exit 1") })),
    /failed/,
  );
  const abort = new AbortController();
  const cancelled = context({
    uv: script("uv", "echo started; exec sleep 600"),
    signal: abort.signal,
    log: (line) => {
      if (line === "started") abort.abort();
    },
  });
  await assert.rejects(environment.create(PYTHON, cancelled), { name: "AbortError" });
  assert.deepEqual(fs.readdirSync(home), []);
});

test("the last version is removed only a day after the update", async () => {
  const { environment: old, home } = environmentFor("one");
  const { environment: updated } = environmentFor("two", home);
  const age = (environment: PrivateEnvironment, days: number): void => {
    const then = Date.now() / 1000 - days * 86_400;
    fs.utimesSync(environment.current()?.folder ?? "", then, then);
  };
  for (const each of [old, updated]) await each.create(PYTHON, context({ uv: script("uv") }));
  age(old, 9);
  await updated.removeSuperseded();
  assert.ok(old.current());
  age(updated, 2);
  await updated.removeSuperseded();
  assert.equal(old.current(), undefined);
  assert.ok(updated.current());
});

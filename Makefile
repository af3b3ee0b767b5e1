PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo demo-app test lint bench

demo: .venv/.local
	$(BIN)/ablato run examples/bakery.prompt

demo-app: .venv/.local
	cd examples/app && PATH="$(CURDIR)/$(BIN):$$PATH" python local_model.py \
	  "ablato record -- python app.py && ablato run app.py --price 0,0 --yes"

# Hundreds of tests start the command, which must not compile itself each time.
test: .venv/.dev
	$(BIN)/python -m compileall -q server
	$(BIN)/pytest -n 2

test bench: export OPENBLAS_NUM_THREADS = 1
bench: .venv/.dev
	$(BIN)/python -m benchmarks.verdicts
	$(BIN)/python -m benchmarks.production
	$(BIN)/python -m benchmarks.noise
	$(BIN)/python -m benchmarks.pruning
	$(BIN)/python -m benchmarks.inputs
	$(BIN)/python -m benchmarks.edits
	$(BIN)/python -m benchmarks.footprint
	$(BIN)/python -m benchmarks.recording
	$(BIN)/python -m benchmarks.real_model

.PHONY: generated
generated: .venv/.dev
	$(BIN)/python -m tools.generate

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

PYTHONS := 3.11 3.12 3.13 3.14 3.15
PLATFORMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin x86_64-apple-darwin x86_64-pc-windows-msvc

# Users must need no compiler, so every dependency and extra has to have a wheel.
.PHONY: test-wheels
test-wheels: .venv/.dev
	@for platform in $(PLATFORMS); do for python in $(PYTHONS); do \
	  echo "Resolving for Python $$python on $$platform"; \
	  $(BIN)/uv pip compile --quiet pyproject.toml --only-binary :all: \
	    --extra local --extra voyage --extra bedrock --extra vertex \
	    --python $(BIN)/python --python-version $$python --python-platform $$platform >/dev/null || exit 1; \
	done; done

.PHONY: test-servers test-editors screenshot
test-servers: .venv/.dev .tools/llama.cpp/.ready .tools/clients/.installed
	$(BIN)/pytest tests/servers

# The SDKs that apps use, apart from Ablato's own dependencies.
.tools/clients/.installed: | .venv/.dev
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet openai anthropic google-genai langchain-openai openai-agents
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund ai@6 @ai-sdk/openai@3 @ai-sdk/anthropic@3 zod
	touch $@

test-editors: .venv/.dev vsix .tools/code-server/.ready .tools/nvim/.ready
	$(BIN)/pytest tests/editors

screenshot: .venv/.dev vsix .tools/code-server/.ready
	$(BIN)/python -m tests.editors.screenshot

.tools/code-server/.ready: RELEASE := 4.114
.tools/nvim/.ready: RELEASE := 0.12
.tools/llama.cpp/.ready: RELEASE := *
.tools/%/.ready:
	@command -v micromamba >/dev/null || { echo "Install micromamba: it fetches $* from conda-forge." >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(@D)" --override-channels --channel conda-forge "$*=$(RELEASE)"
	touch $@

.PHONY: vsix lint-client

vsix: .venv/.dev client-vscode/node_modules/.installed
	rm -rf client-vscode/bundled
	$(BIN)/python -m uv build --quiet --wheel --out-dir client-vscode/bundled
	cp examples/bakery.prompt client-vscode/bundled/
	cp LICENSE client-vscode/
	mkdir -p dist
	cd client-vscode && npm run package

lint-client: client-vscode/node_modules/.installed
	cd client-vscode && npm run lint && npm test

client-vscode/node_modules/.installed: client-vscode/package-lock.json
	cd client-vscode && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.local: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[local]"
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[local,voyage,bedrock,vertex,dev]"
	touch $@ .venv/.local

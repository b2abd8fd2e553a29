# Each target sets up .venv first. On Windows, see the README for the plain commands.
PYTHON ?= python3
BIN = .venv/bin
READY = .venv/ready

.PHONY: book test check lint bench pdf preview api shipped

book: $(READY)
	$(BIN)/rlbook build

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/rlbook check

check: lint api pdf
	$(BIN)/pytest -m book

bench: $(READY)
	TQDM_DISABLE=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks

pdf: $(READY)
	$(BIN)/rlbook build --pdf

preview: $(READY)
	$(BIN)/rlbook preview

api: $(READY)
	$(BIN)/pdoc -o _build/api rlbook.bandits rlbook.mdp rlbook.envs rlbook.stats \
		rlbook.present rlbook.present.charts rlbook.present.figures rlbook.present.words

# For the course's maintainers: every file that git tracks becomes public in the wheel.
shipped:
	git -c core.quotepath=off ls-files -- . ':!.*' > code/rlbook/publish/export/shipped.txt

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

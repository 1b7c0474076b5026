# Each target makes the virtual environment that it needs, so Python 3.11+ and make are enough.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ENGLISH := hmm_cli/data/english.json

.PHONY: demo test bench accuracy model clean

demo: $(VENV)/.run
	echo "Dogs bark" | $(BIN)/hmm tag -m $(ENGLISH)
	$(BIN)/hmm explain -m corpora/dogs-bark.json "Dogs bark"
	$(BIN)/hmm train corpora/sample.conll -m $(VENV)/sample.json
	$(BIN)/hmm explain -m $(VENV)/sample.json "Time flies like an arrow"

test: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

bench: $(VENV)/.test $(VENV)/.bench
	$(BIN)/python -m tests.bench.speed $(ONLY)

accuracy: $(VENV)/.test $(VENV)/.bench
	$(BIN)/python -m tests.bench.accuracy $(SPLIT)

# train never replaces the bundled model, so the new one is moved into place.
model: $(VENV)/.run
	$(if $(HMM_TREEBANKS),,$(error Set HMM_TREEBANKS to a folder that holds en_ewt-ud-train.conllu))
	$(BIN)/hmm train "$(HMM_TREEBANKS)/en_ewt-ud-train.conllu" --tag-column upos,xpos -m $(VENV)/english.json
	mv $(VENV)/english.json $(ENGLISH)

clean:
	rm -rf $(VENV) .bench dist

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.test $(VENV)/.bench: $(VENV)/.%: $(VENV)/.run
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

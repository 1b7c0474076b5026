# Each target makes the virtual environment that it needs, so Python 3.15 and make are enough.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CACHE ?= $(HOME)/.cache/hmm-english

.PHONY: demo test bench accuracy model clean

demo: $(VENV)/.run
	echo "Dogs bark" | $(BIN)/hmm tag -m english
	$(BIN)/hmm explain -m dogs-bark "Dogs bark"
	$(BIN)/hmm train corpora/sample.conll -m $(VENV)/sample.json
	$(BIN)/hmm explain -m $(VENV)/sample.json "Time flies like an arrow"

test: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

bench: $(VENV)/.test $(VENV)/.bench
	$(BIN)/python -m tests.bench.speed $(ONLY)
	$(if $(ONLY),,$(BIN)/python -m tests.bench.features)

accuracy: $(VENV)/.test $(VENV)/.bench
	$(BIN)/python -m tests.bench.accuracy $(or $(SPLIT),test) $(ONLY)

# corpora/README.md says what this needs, and how long it takes.
model: $(VENV)/.model
	$(if $(HMM_TREEBANKS),,$(error Set HMM_TREEBANKS to a folder that holds en_ewt's three files))
	$(if $(NLTK_DATA),,$(error Set NLTK_DATA to a folder of NLTK's data))
	$(if $(CLONES),,$(error Set CLONES to a folder that holds based.cooking and tldr))
	$(BIN)/python corpora/english/build.py "$(HMM_TREEBANKS)" "$(NLTK_DATA)" "$(CLONES)" "$(CACHE)" $(HELD_OUT)

clean:
	rm -rf $(VENV) .bench dist

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.test $(VENV)/.bench $(VENV)/.model: $(VENV)/.%: $(VENV)/.run
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

"""The formats that there are."""


def input_names() -> list[str]:
    """The forms in which `tag` can be told to read its input."""
    return ["text", "paragraphs", "tokens", "vertical", "conllu"]


def output_names() -> list[str]:
    """The formats that `tag` writes."""
    return ["inline", "conll", "conllu", "jsonl", "csv", "counts"]


def corpus_names() -> list[str]:
    """The formats in which a corpus can be read."""
    return ["conllu", "columns", "inline", "jsonl"]

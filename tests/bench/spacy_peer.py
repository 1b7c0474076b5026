"""Tags standard input with spaCy's small English model, without its parser or its names.

python spacy_peer.py text|tokens
"""

import sys

import spacy
from spacy.tokens import Doc

nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer", "senter"])
if sys.argv[1] == "text":
    units = (" ".join(paragraph.split()) for paragraph in sys.stdin.read().split("\n\n"))
else:
    units = (Doc(nlp.vocab, line.split()) for line in sys.stdin)
for doc in nlp.pipe(units):
    print(*(f"{token.text}/{token.pos_}/{token.tag_}" for token in doc))

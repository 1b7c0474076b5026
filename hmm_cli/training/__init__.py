"""From sentences to a model.

`supervised` makes a model from a tagged corpus in three steps: `counting`, `pruning` and
`fit_spelling`. The other ways of training start from a model and return a better one:

- `fit_sentence` adds sentence clues.
- `corrections` adds a few more tagged sentences.
- `untagged` teaches the default model from plain text, and `baum_welch` a classroom model.

Whatever is fitted, and not counted, is fitted by `adagrad`.
"""

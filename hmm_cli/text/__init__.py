"""Plain data that every layer passes: corpora, sentences, annotations and the forms of words."""

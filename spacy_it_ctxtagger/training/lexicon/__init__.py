"""Build the lexicon from dictionaries, word frequencies and raw text."""

"""The spaCy components, the tokenizer and `load()`."""

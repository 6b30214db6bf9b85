"""One reader for each input format. Each yields `InputText`s as a stream."""

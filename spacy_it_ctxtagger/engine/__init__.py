"""From tokens to tags and entities, with columns in and columns out."""

"""Work over many texts, on one core or several."""

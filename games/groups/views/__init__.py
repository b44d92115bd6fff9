"""`playing` has what every member uses, and `organising` the rest."""

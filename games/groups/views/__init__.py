"""`playing` has what every member uses, `organising` what organisers do, and `letting_in` the way back."""

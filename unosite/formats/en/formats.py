DATETIME_FORMAT = "N j, Y, H:i"  # Django's own ends in "a.m.", which cannot end a sentence

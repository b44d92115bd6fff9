#!/usr/bin/env python
from unosite.command import main

if __name__ == "__main__":
    main()

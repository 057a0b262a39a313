#!/usr/bin/env python3
from marketplace.cli import main

if __name__ == "__main__":
    main()

#!/usr/bin/env python
from agentia.cli import main

if __name__ == "__main__":
    main()

import sys

from go9._cli import main

if __name__ == "__main__":
    sys.exit(main())

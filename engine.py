"""The skill's entry point: the `paizhuo` command, from a bare clone."""

from paizhuo.cli import main

if __name__ == "__main__":
    raise SystemExit(main())

#!/usr/bin/env python3
"""Counts the verdicts on unchanged cases that are false, and the real changes that are caught."""

import real_verdicts
import simulated_verdicts
from harness import option_parser

PARTS = {
    "versus": real_verdicts.versus,
    "builds": real_verdicts.builds,
    "nights": real_verdicts.nights,
    "history": simulated_verdicts.history,
    "intervals": simulated_verdicts.intervals,
}


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--part", action="append", choices=list(PARTS), help="default: all")
    parser.add_argument("--share", type=float, default=1, help="of the usual number of trials")
    options = parser.parse_args()
    for name in options.part or PARTS:
        PARTS[name](options)


if __name__ == "__main__":
    main()

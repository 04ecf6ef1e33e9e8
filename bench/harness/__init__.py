"""What the benchmark suites share."""

from .bench import ROOT, Bench, Failure, Skip, Timing, check_costs, execute, require
from .cases import Case, Query, random_queries
from .entries import Entry
from .report import Goal, at_least, at_most, geometric_mean

__all__ = [
    "ROOT",
    "Bench",
    "Case",
    "Entry",
    "Failure",
    "Goal",
    "Query",
    "Skip",
    "Timing",
    "at_least",
    "at_most",
    "check_costs",
    "execute",
    "geometric_mean",
    "random_queries",
    "require",
]

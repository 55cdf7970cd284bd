"""What agents did, what reviewers made of it, and how well each agent is doing."""

from worklore.runs.evaluation import evaluate
from worklore.runs.inputs import NewReview, NewRun, NewRuns, ReviewFilter, RunFilter, Selection
from worklore.runs.models import (
    Check,
    CheckKind,
    CheckResult,
    Review,
    Run,
    RunStatus,
    ToolAction,
    ToolStatus,
    Trace,
    Verdict,
)
from worklore.runs.reading import (
    get_reviews,
    get_runs,
    get_traces,
    list_reviews,
    list_runs,
    reviews_of,
)
from worklore.runs.recording import opening, record, record_all
from worklore.runs.retention import EXPIRY, expire
from worklore.runs.reviewing import review
from worklore.runs.rules import kept_since, may_read

__all__ = [
    "EXPIRY",
    "Check",
    "CheckKind",
    "CheckResult",
    "NewReview",
    "NewRun",
    "NewRuns",
    "Review",
    "ReviewFilter",
    "Run",
    "RunFilter",
    "RunStatus",
    "Selection",
    "ToolAction",
    "ToolStatus",
    "Trace",
    "Verdict",
    "evaluate",
    "expire",
    "get_reviews",
    "get_runs",
    "get_traces",
    "kept_since",
    "list_reviews",
    "list_runs",
    "may_read",
    "opening",
    "record",
    "record_all",
    "review",
    "reviews_of",
]

"""The place that a debrief's page keeps for its review, which is worked out after the page."""

START, END = "<!--review-->", "<!--/review-->"


def awaits_review(page: str) -> bool:
    return START in page


def with_review(page: str, review: str | None) -> str:
    """The page with its review inside. With none, the page will say that it is missing."""
    if not review or not awaits_review(page):
        return page
    return page.partition(START)[0] + review + page.partition(END)[2]

"""Is it really done? Open is only what traces to the session's own scope."""

from slated.base.paths import relative
from slated.prose.claims import claims_of
from slated.rules.points import Point, quote
from slated.rules.reports.audit import checking, delivery, loose, scope, under_way
from slated.rules.reports.audit.report import Audit, Context
from slated.rules.story import Story

NOT_JUDGED = "the request itself was not judged: the session has no todo list, brief, plan doc or thread"
NO_CHECKLIST = "the request itself was not judged: {} has no checklist, such as `- [ ] an item`"
ONLY_STUDIED = "the request itself was not judged: the checklist of {} is not what it was asked to do"
REWRITTEN = "the request itself was not judged: {} was rewritten for other work after the session stopped"


def audit_of(story: Story, context: Context) -> Audit:
    audit, claims = Audit(), claims_of(context.reply)
    scope.judge(story, context, audit)
    under_way.judge(story, context, audit)
    checking.judge(story, context, claims, audit)
    delivery.judge(story, context, claims, audit)
    loose.judge(story, context, audit)
    if not context.is_reachable:
        words = f"{context.checkout} does not answer or refuses access, so its lists, settings and git were not read"
        audit.open.append(Point(words, remedy="audit again once its file system answers; `slatectl doctor` says more"))
    elif rewritten := (*story.rewritten, *context.rewritten_briefs):
        audit.request_judged = False
        audit.done[:0] = [
            Point(REWRITTEN.format(relative(path, context.checkout)), file=path, inferred=True) for path in rewritten
        ]
    elif not audit.request_judged and story.documents:
        document = story.documents[0]
        words = ONLY_STUDIED if document.items else NO_CHECKLIST
        audit.done.insert(0, Point(words.format(relative(document.path, context.checkout)), file=document.path))
    elif not audit.request_judged:
        audit.done.insert(0, Point(NOT_JUDGED))
    audit.claims_done = claims.done
    # A dialog, or a turn that runs, comes before everything else.
    first = next(iter(audit.urgent + audit.open), None)
    if first:
        audit.next = first.remedy
    else:
        closes = "the thread can close" if context.threads else "nothing is left to do"
        closes += "" if audit.request_judged else " if the request is met"
        audit.next = "; ".join([closes, *[point.remedy for point in audit.missed if point.remedy][:1]])
        if audit.offer:
            audit.next += f"; it offers {quote(audit.offer)}"
    audit.open[:0] = audit.urgent
    return audit

"""What the sessions of the default list tell about each other."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from slated.events import PlanProposal, Prompt
from slated.facts import Checkout
from slated.log import Conversation


class Population(Struct, frozen=True):
    repositories: tuple[str, ...] = ()  # their git folders: where the commits of a removed worktree may lie
    _plans: dict[str, dict[str, float]] = {}

    def plans_taken(self, checkout: Checkout) -> Mapping[str, float]:
        """By title, when a session of the same repository was last opened on each plan."""
        return self._plans.get(checkout.tree.repository, {})


def population_of(listed: Iterable[tuple[Prompt | None, Checkout]]) -> Population:
    """From each session's first prompt and checkout."""
    repositories: set[str] = set()
    plans: dict[str, dict[str, float]] = {}
    for prompt, checkout in listed:
        tree = checkout.tree
        if tree.common and tree.git_dir:
            repositories.add(tree.common)
        repositories.update(inner.repository for inner in checkout.nested.values())
        if prompt and prompt.plan_title:
            taken = plans.setdefault(tree.repository, {})
            taken[prompt.plan_title] = max(prompt.at, taken.get(prompt.plan_title, 0))
    return Population(tuple(sorted(repositories)), plans)


def depends_on_others(conversation: Conversation, checkout: Checkout) -> bool:
    """Whether any population could change a session's answer."""
    return has_lost_its_folder(checkout) or any(isinstance(call, PlanProposal) for call in conversation.log.running)


def shares_a_plan(conversations: Sequence[Conversation]) -> bool:
    """Whether one was opened on a plan with the title of one that another proposes, in whatever repository."""
    taken = {one.log.first_prompt.plan_title for one in conversations if one.log.first_prompt}
    calls = (call for one in conversations for call in one.log.running)
    return any(isinstance(call, PlanProposal) and call.title in taken for call in calls)


def has_lost_its_folder(checkout: Checkout) -> bool:
    return checkout.missing and not checkout.tree.git_dir

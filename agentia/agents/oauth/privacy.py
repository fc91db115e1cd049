from typing import Any

from agentia.agents.oauth import links


def export(user: Any) -> dict[str, Any]:
    return {"linked_agents": list(links.of(user).values("name", "host", "scopes", "linked_at"))}


def erase(user: Any) -> None:
    links.end(user.agent_links.all())

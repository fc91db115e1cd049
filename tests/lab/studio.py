import json
import re

from tests.helpers import Agent

STUDIO = "/admin/lab/studio/"
OUTAGE = "flash_sale_cache_outage"
REPLICAS = {"op": "update_component", "componentId": "product_db", "replicas": 4}
ALWAYS = {"get_architecture_summary", "list_simulation_scenarios", "get_component_catalog"}
SCOPED = {"get_selected_arch_context", "simulate_selected_flow", "propose_architecture_patch"}


def draft(*changes, revision=1, title="Add read replicas"):
    return {
        "baseRevision": revision,
        "title": title,
        "rationale": "With the cache down, every read reaches a database sized for misses.",
        "changes": list(changes),
        "expectedTradeoffs": ["Three more servers to pay for.", "A replica can lag."],
    }


class Studio(Agent):
    """A person at the studio, and the agent in the same browser."""

    def press(self, do, **fields):
        return self.client.post(STUDIO, {"do": do, **fields}, follow=True)

    def propose(self, *changes, **options):
        return self.call("propose_architecture_patch", **draft(*changes, **options))

    def simulate(self, scenario=OUTAGE, **options):
        return self.call("simulate_selected_flow", scenarioId=scenario, **options)

    @property
    def revision(self):
        return self.call("get_architecture_summary")["revision"]

    @property
    def state(self):
        text = self.client.get(STUDIO).text
        return json.loads(re.search(r'id="webmcp-state"[^>]*>(.*?)</script>', text)[1])

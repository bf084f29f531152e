#!/usr/bin/python3
"""Write the types of Aodh's threshold rules, and the schemes of its actions, to facts.tsv."""
from importlib.metadata import entry_points

import facts
import wsme_facts


def rule(wsme_type: type) -> facts.Schema:
    # WSME takes these attributes of the class for fields.
    fields = wsme_facts.of_object(wsme_type, {}, but=("cache", "lock"))
    return {"properties": fields, "required": wsme_facts.mandatory(wsme_type), "closed": True}


rows = {entry.name: rule(entry.load())
        for entry in entry_points(group="aodh.alarm.rule") if entry.name.endswith("_threshold")}
rows["scheme"] = {"enum": sorted(entry.name for entry in entry_points(group="aodh.notifier"))}
facts.write(__file__, ["python3-aodh"], rows)

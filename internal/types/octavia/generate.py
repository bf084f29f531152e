#!/usr/bin/python3
"""Write Octavia's request types, protocol tables and patterns to facts.tsv."""
from octavia.api.common import types
from octavia.api.v2.types import health_monitor, l7policy, l7rule, listener, load_balancer, member, pool
from octavia.common import constants
from octavia.db import models

import facts
import wsme_facts

FORMATS = {types.URLType: "url", types.URLPathType: "url-path"}
REQUESTS = {
    "loadbalancer": load_balancer.LoadBalancerPOST, "listener": listener.ListenerPOST, "pool": pool.PoolPOST,
    "member": member.MemberPOST, "healthmonitor": health_monitor.HealthMonitorPOST,
    "l7policy": l7policy.L7PolicyPOST, "rule": l7rule.L7RulePOST,
}
# Only the database limits these.
MONITOR = models.HealthMonitor
COLUMNS = {"healthmonitor": [MONITOR.expected_codes, MONITOR.delay, MONITOR.timeout],
           "listener": [models.Listener.connection_limit], "l7policy": [models.L7Policy.redirect_url]}
LARGEST_INTEGER = 2**31 - 1


def request(wsme_type: type) -> facts.Schema:
    return {"properties": {name: rule for name, rule in wsme_facts.of_object(wsme_type, FORMATS).items() if rule}}


def rows() -> dict[str, facts.Schema]:
    table = {key: request(wsme_type) for key, wsme_type in REQUESTS.items()}
    table["pool"]["properties"]["session_persistence"] = request(pool.SessionPersistencePOST)
    for key, columns in COLUMNS.items():
        for column in columns:
            table[key]["properties"][column.key] |= (
                {"maximum": LARGEST_INTEGER} if column.type.python_type is int else {"maxLength": column.type.length})
    # The model says 2048, but the migration that makes the column does not.
    table["healthmonitor"]["properties"]["url_path"]["maxLength"] = 255
    for protocol, pools in constants.VALID_LISTENER_POOL_PROTOCOL_MAP.items():
        if pools:
            table[f"pool.under.{protocol}"] = {"enum": sorted(pools)}
    table["over.tcp"] = {"enum": sorted(name for name, under in constants.L4_PROTOCOL_MAP.items() if under == "TCP")}
    table["header.name"] = {"pattern": constants.HTTP_HEADER_NAME_REGEX}
    table["header.value"] = {"anyOf": [{"pattern": constants.HTTP_HEADER_VALUE_REGEX},
                                       {"pattern": constants.HTTP_QUOTED_HEADER_VALUE_REGEX}]}
    table["cookie.value"] = {"pattern": constants.HTTP_COOKIE_VALUE_REGEX}
    return table


facts.write(__file__, ["python3-octavia", "python3-octavia-lib"], rows())

"""Heat's engine with no cloud: each question to a service is answered in the template's favour."""
import pathlib
from collections.abc import Callable
from typing import NoReturn

import offline
from heat.common import context
from heat.engine import resource, resources, service
from heat.engine.clients import client_plugin
from heat.engine.clients.os import blazar, nova, sahara, trove
from heat.engine.resources.openstack.heat import remote_stack
from heat.engine.resources.openstack.nova import keypair, server
from heat.rpc import client as rpc_client

from heat_setup import configure

# These two make up the global environment of a stock Heat.
_ALIASES = {
    "OS::Quantum*": "OS::Neutron*",
    "OS::Metering::Alarm": "OS::Aodh::Alarm",
    **{f"OS::Ceilometer::{name}": f"OS::Aodh::{name}" for name in (
        "Alarm", "CombinationAlarm", "GnocchiResourcesAlarm",
        "GnocchiAggregationByMetricsAlarm", "GnocchiAggregationByResourcesAlarm")}}
_PROVIDERS = {"AWS::CloudWatch::Alarm": "AWS_CloudWatch_Alarm.yaml", "AWS::RDS::DBInstance": "AWS_RDS_DBInstance.yaml"}

_MICROVERSIONS_THAT_FORBID = (server.MICROVERSION_PERSONALITY_REMOVED, keypair.MICROVERSION_PUBLIC_KEY)


def _returns(value: object) -> Callable[..., object]:
    return lambda *args, **kwargs: value


def _no_client(*_args: object, **_kwargs: object) -> NoReturn:
    offline.reached.add("cloud")
    raise RuntimeError("this check needs a cloud")


class _CloudLookup:
    """A custom constraint that would ask the cloud: the thing exists."""

    validate = _returns(True)


def _stub_cloud() -> None:
    client_plugin.ClientPlugin.client = _no_client
    rpc_client.EngineClient.__init__ = _returns(None)
    rpc_client.EngineClient.call = _no_client
    remote_stack.RemoteStack.heat = _no_client
    remote_stack.RemoteStack._credential = None
    resource.Resource.validate_external = _returns(None)
    resource.Resource.is_service_available = _returns((True, None))
    resource.Resource.is_using_neutron = _returns(True)

    server.Server._validate_image_flavor = _returns(None)
    nova.NovaClientPlugin.client = _no_client
    nova.NovaClientPlugin.is_version_supported = lambda self, version: version not in _MICROVERSIONS_THAT_FORBID
    nova.NovaClientPlugin.absolute_limits = _returns(
        dict.fromkeys(("maxServerMeta", "maxPersonality", "maxPersonalitySize"), -1))
    trove.TroveClientPlugin.validate_datastore = _returns(None)
    sahara.SaharaClientPlugin.validate_hadoop_version = _returns(None)
    blazar.BlazarClientPlugin.has_host = _returns(True)

    env = resources.global_env()
    for name, cls in list(env.constraints.items()):
        if cls.__module__.startswith("heat.engine.clients.") or name == "nova.network":
            env.register_constraint(name, _CloudLookup)


def start(providers: pathlib.Path) -> tuple[service.EngineService, context.RequestContext]:
    """Return the engine, and a request context for it. A type whose template is not in `providers` is unknown."""
    configure(max_template_size=1 << 30, max_nested_stack_depth=30,
              max_resources_per_stack=-1, max_stacks_per_tenant=-1)
    engine = service.EngineService("localhost", "oracle")
    engine.resource_enforcer.enforce_stack = _returns(None)
    engine._validate_deferred_auth_context = _returns(None)
    templates = {name: (providers / file).resolve().as_uri()
                 for name, file in _PROVIDERS.items() if (providers / file).is_file()}
    resources.global_env().load({"resource_registry": _ALIASES | templates})
    _stub_cloud()
    return engine, context.RequestContext(
        user_id="user", project_id="project", is_admin=False, auth_url="http://127.0.0.1/identity")

"""Makes OS::Neutron::FloatingIPPortForward work, which it never does in Heat 19.

Heat asks a client that cannot answer whether Neutron has the extension, and then sends the port's id as its number.
Its handle_update takes too few arguments, so even a new deletion policy fails.
"""
from heat.engine.clients.os.openstacksdk import OpenStackSDKPlugin
from heat.engine.resources.openstack.neutron.floatingip import FloatingIPPortForward

FIELDS = {"internal_port": "internal_port_id", "internal_port_number": "internal_port"}


def has_extension(self, alias):
    return self.context.clients.client_plugin("neutron").has_extension(alias)


def prepare_properties(properties, name):
    return {FIELDS.get(key, key): value for key, value in properties.items() if value is not None}


def handle_update(self, _definition, _template_diff, prop_diff, update=FloatingIPPortForward.handle_update):
    update(self, prepare_properties(prop_diff, self.name))


OpenStackSDKPlugin.has_extension = has_extension
FloatingIPPortForward.prepare_properties = staticmethod(prepare_properties)
FloatingIPPortForward.handle_update = handle_update

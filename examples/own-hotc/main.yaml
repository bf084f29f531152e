heat_template_version: 2021-04-16
description: A resource of a type that only own-hotc knows.
parameters:
  addresses: {type: comma_delimited_list, default: 192.0.2.0/24}
resources:
  office:
    type: Acme::AddressGroup
    properties:
      name: office
      addresses: {get_param: addresses}
outputs:
  id: {value: {get_resource: office}}

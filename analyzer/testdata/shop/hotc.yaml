version: 1
stacks:
  shop: {template: shop.yaml, parameters: {flavor: m1.xlarge}}
policies:
  - name: small-servers
    match: OS::Nova::Server
    require: properties.flavor in ['m1.tiny', 'm1.small']
    message: use a small flavor

version: 1
stacks:
  network:
    template: network.yaml
  shop:
    template: shop.yaml
    from_outputs: {subnet: network.subnet_id}

version: 1
stacks:
  shop:
    template: main.yaml
    parameters: {cidr: 10.30.0.0/24}

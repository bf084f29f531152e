# What the servers say on the simulator: hotc apply --sim-answers answers.yaml
deployments:
  database:
    outputs: {url: "postgresql://10.0.0.5/shop"}

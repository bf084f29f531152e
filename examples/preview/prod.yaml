parameters:
  ssh_from: 0.0.0.0/0
  workers: 8
  image: debian-13
  password: another-example

parameters:
  image: cirros
  other_image: lab-guest
  flavor: m1.tiny
  public_network: public

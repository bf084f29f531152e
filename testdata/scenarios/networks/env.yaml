parameters:
  public_network: public

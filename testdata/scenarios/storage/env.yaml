parameters:
  image: cirros
  flavor: m1.tiny
  image_server: http://127.0.0.1:15024

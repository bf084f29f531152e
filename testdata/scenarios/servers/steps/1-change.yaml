parameters:
  changed: true

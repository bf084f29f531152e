parameters:
  changed: false

heat_template_version: 2018-08-31
description: A volume that leaves a backup when it is deleted.

resources:
  volume:
    type: OS::Cinder::Volume
    deletion_policy: Snapshot
    properties: {size: 1}

outputs:
  volume:
    value: {get_resource: volume}

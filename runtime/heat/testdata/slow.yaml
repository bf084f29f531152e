heat_template_version: 2021-04-16
resources:
  slow: {type: OS::Heat::TestResource, properties: {action_wait_secs: {create: 15}}}
  last: {type: OS::Heat::TestResource, depends_on: slow}

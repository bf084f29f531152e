heat_template_version: 2021-04-16
resources:
  greeting: {type: OS::Heat::Value, properties: {value: hello}}
  sentence: {type: OS::Heat::Value, properties: {value: {list_join: [", ", [{get_attr: [greeting, value]}, world]]}}}
outputs:
  text: {value: {get_attr: [sentence, value]}}

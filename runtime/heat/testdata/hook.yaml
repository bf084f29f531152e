resource_registry: {resources: {last: {hooks: pre-create}}}

heat_template_version: 2021-04-16
description: The project of a run, with a member and an admin.
parameters:
  name: {type: string}
  password: {type: string, hidden: true}
resources:
  project:
    type: OS::Keystone::Project
    properties: {name: {get_param: name}}
  member:
    type: OS::Keystone::User
    properties:
      name: {list_join: ["-", [{get_param: name}, member]]}
      password: {get_param: password}
      roles: [{role: member, project: {get_resource: project}}]
  admin:
    type: OS::Keystone::User
    properties:
      name: {list_join: ["-", [{get_param: name}, admin]]}
      password: {get_param: password}
      roles: [{role: admin, project: {get_resource: project}}]

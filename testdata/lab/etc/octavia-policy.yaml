# Stock Octavia answers 403 to a plain member: it wants the role load-balancer_member.
"load-balancer:read": "rule:load-balancer:admin or rule:project-reader"
"load-balancer:read-quota": "rule:load-balancer:admin or rule:project-reader"
"load-balancer:write": "rule:load-balancer:admin or rule:project-member"

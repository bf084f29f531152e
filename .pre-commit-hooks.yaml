# Both hooks check the whole project on every commit. pre-commit does not pass
# deleted files, and a deleted script breaks the template that reads it.
- id: hotc-build
  name: hotc build
  description: Check OpenStack Heat templates and environments. Builds hotc from source.
  language: golang
  entry: hotc build
  pass_filenames: false
  always_run: true
- id: hotc-build-system
  name: hotc build
  description: Check OpenStack Heat templates and environments with the hotc on PATH.
  language: system
  entry: hotc build
  pass_filenames: false
  always_run: true

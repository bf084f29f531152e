# Stands in for the role of zuul-jobs, with the builds' logs in folders below test_builds.
- name: Copy the artifacts of a type
  vars:
    logs: "{{ test_builds }}/{{ download_artifact_pipeline }}/{{ download_artifact_job }}"
  copy:
    src: "{{ logs }}/{{ item.url }}"
    dest: "{{ download_artifact_directory }}/"
  loop: "{{ (lookup('file', logs + '/returned.json') | from_json).zuul.artifacts }}"
  when: item.metadata.type == download_artifact_type

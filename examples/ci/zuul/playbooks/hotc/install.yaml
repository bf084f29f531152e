- name: Make a private folder
  tempfile:
    state: directory
  register: hotc_folder

- name: Install hotc
  get_url:
    url: "{{ hotc_url }}"
    checksum: sha256:{{ hotc_sha256 }}
    dest: "{{ hotc_folder.path }}/hotc"
    mode: "0755"

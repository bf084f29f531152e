file { "${facts['heat_outputs_path']}.greeting":
  content => "Hello, ${facts['who']}, from Puppet ${facts['puppetversion']}",
}

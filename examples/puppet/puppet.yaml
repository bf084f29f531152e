resource_registry:
    OS::Heat::Server: OS::Heat::PuppetSlaveServer
    OS::Heat::SoftwareConfig: OS::Heat::PuppetSoftwareConfig

resource_registry:
    OS::Heat::Server: OS::Nova::Server
    OS::Nova::Server: PuppetServer.yaml
    OS::Heat::SoftwareConfig: OS::Heat::PuppetSoftwareConfig

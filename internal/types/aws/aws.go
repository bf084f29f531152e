// Package aws has the traits of the types that Heat has from CloudFormation,
// but for the wait condition, which is with Heat's own.
package aws

import "github.com/hotc-project/hotc/internal/types/trait"

var (
	AutoScalingGroup     = trait.Define(&trait.Type{Name: "AWS::AutoScaling::AutoScalingGroup", Scales: true, Heat: trait.Heat{Autoscales: true}})
	LaunchConfiguration  = trait.Define(&trait.Type{Name: "AWS::AutoScaling::LaunchConfiguration", Part: trait.Launcher, Sim: trait.Sim{ID: "$physical"}, Heat: trait.Heat{HidesReference: true}})
	ScalingPolicy        = trait.Define(&trait.Type{Name: "AWS::AutoScaling::ScalingPolicy", Sim: trait.Sim{Reference: "$url"}, Heat: trait.Heat{Reference: "AlarmUrl", Autoscales: true}})
	EIP                  = trait.Define(&trait.Type{Name: "AWS::EC2::EIP", Quota: "floatingip", Sim: trait.Sim{Reference: "$address"}, Heat: trait.Heat{HidesReference: true}})
	Instance             = trait.Define(&trait.Type{Name: "AWS::EC2::Instance", Part: trait.Server, Capitalised: true, Holds: trait.Disk, Figure: trait.Figure{Shape: trait.Machine, To: []string{"SubnetId"}}, Heat: trait.Heat{SetsMetadata: true}})
	VPCGatewayAttachment = trait.Define(&trait.Type{Name: "AWS::EC2::VPCGatewayAttachment", Evaluation: trait.Evaluation{Waits: []trait.Wait{
		{For: "AWS::EC2::RouteTable", Own: trait.Field{"VpcId"}.Alone, Theirs: trait.Field{"VpcId"}.Alone, Why: "Heat waits for the route tables of the VPC"},
	}}})
	_              = trait.Define(&trait.Type{Name: "AWS::CloudFormation::Stack", Heat: trait.Heat{Fetches: true}})
	EIPAssociation = trait.Define(&trait.Type{Name: "AWS::EC2::EIPAssociation"})
	SecurityGroup  = trait.Define(&trait.Type{Name: "AWS::EC2::SecurityGroup"})
	Subnet         = trait.Define(&trait.Type{Name: "AWS::EC2::Subnet"})
	_              = trait.Define(&trait.Type{Name: "AWS::EC2::VolumeAttachment", Claims: []trait.Claim{{Kind: "cinder.volume", Key: "VolumeId"}}})
	Volume         = trait.Define(&trait.Type{Name: "AWS::EC2::Volume", Holds: trait.Data})
	LoadBalancer   = trait.Define(&trait.Type{Name: "AWS::ElasticLoadBalancing::LoadBalancer", Heat: trait.Heat{HidesReference: true}})
	AccessKey      = trait.Define(&trait.Type{Name: "AWS::IAM::AccessKey", Evaluation: trait.Evaluation{SecretAttribute: "SecretAccessKey"}})
	User           = trait.Define(&trait.Type{Name: "AWS::IAM::User", Evaluation: trait.Evaluation{SecretProperty: "LoginProfile", SecretKey: "Password"}, Sim: trait.Sim{ID: "$physical"}, Heat: trait.Heat{HidesReference: true}})
	DBInstance     = trait.Define(&trait.Type{Name: "AWS::RDS::DBInstance", Evaluation: trait.Evaluation{SecretProperty: "MasterUserPassword"}, Holds: trait.Data})
	Bucket         = trait.Define(&trait.Type{Name: "AWS::S3::Bucket", Sim: trait.Sim{ID: "$physical"}, Evaluation: trait.Evaluation{EarlyID: trait.WordNone}, Holds: trait.Data})
)

// Package aws has the traits of the types that Heat has from CloudFormation.
package aws

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var (
	AutoScalingGroup     = trait.Define(trait.Type{Name: "AWS::AutoScaling::AutoScalingGroup", Scales: true})
	LaunchConfiguration  = trait.Define(trait.Type{Name: "AWS::AutoScaling::LaunchConfiguration", Heat: trait.Heat{HidesReference: true}})
	ScalingPolicy        = trait.Define(trait.Type{Name: "AWS::AutoScaling::ScalingPolicy", Heat: trait.Heat{Reference: "AlarmUrl"}})
	WaitConditionHandle  = trait.Define(trait.Type{Name: "AWS::CloudFormation::WaitConditionHandle", Heat: trait.Heat{HidesReference: true}})
	WaitCondition        = trait.Define(trait.Type{Name: "AWS::CloudFormation::WaitCondition", Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{"Data": trait.Text})}})
	EIP                  = trait.Define(trait.Type{Name: "AWS::EC2::EIP", Heat: trait.Heat{HidesReference: true}})
	Instance             = trait.Define(trait.Type{Name: "AWS::EC2::Instance", Holds: trait.Disk, Heat: trait.Heat{SetsMetadata: true}})
	VPCGatewayAttachment = trait.Define(trait.Type{Name: "AWS::EC2::VPCGatewayAttachment", Evaluation: trait.Evaluation{Waits: []trait.Wait{
		{For: "AWS::EC2::RouteTable", If: trait.Field{"VpcId"}.Is(trait.Field{"VpcId"}), Why: "Heat waits for the route tables of the VPC"},
	}}})
	Volume       = trait.Define(trait.Type{Name: "AWS::EC2::Volume", Holds: trait.Data})
	LoadBalancer = trait.Define(trait.Type{Name: "AWS::ElasticLoadBalancing::LoadBalancer", Heat: trait.Heat{HidesReference: true}})
	AccessKey    = trait.Define(trait.Type{Name: "AWS::IAM::AccessKey", Evaluation: trait.Evaluation{SecretAttribute: "SecretAccessKey"}})
	User         = trait.Define(trait.Type{Name: "AWS::IAM::User", Heat: trait.Heat{HidesReference: true}})
	DBInstance   = trait.Define(trait.Type{Name: "AWS::RDS::DBInstance", Holds: trait.Data})
	Bucket       = trait.Define(trait.Type{Name: "AWS::S3::Bucket", Evaluation: trait.Evaluation{EarlyID: trait.WordNone}, Holds: trait.Data})
)

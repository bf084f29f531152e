// Package aws has the traits of the types that Heat has from CloudFormation.
package aws

import (
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Types lists them.
var Types = []*trait.Type{
	{Name: "AWS::AutoScaling::AutoScalingGroup", Scales: true},
	{Name: "AWS::AutoScaling::LaunchConfiguration", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::AutoScaling::ScalingPolicy", Heat: trait.Heat{Reference: "AlarmUrl"}},
	{Name: "AWS::CloudFormation::WaitConditionHandle", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::CloudFormation::WaitCondition", Evaluation: trait.Evaluation{Shape: trait.Shapes(map[string]*ir.Type{"Data": trait.Text})}},
	{Name: "AWS::EC2::EIP", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::EC2::Instance", Holds: trait.Disk, Heat: trait.Heat{SetsMetadata: true}},
	{Name: "AWS::EC2::VPCGatewayAttachment", Evaluation: trait.Evaluation{Waits: []trait.Wait{
		{For: "AWS::EC2::RouteTable", If: trait.Field{"VpcId"}.Is(trait.Field{"VpcId"}), Why: "Heat waits for the route tables of the VPC"},
	}}},
	{Name: "AWS::EC2::Volume", Holds: trait.Data},
	{Name: "AWS::ElasticLoadBalancing::LoadBalancer", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::IAM::AccessKey", Evaluation: trait.Evaluation{SecretAttribute: "SecretAccessKey"}},
	{Name: "AWS::IAM::User", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::RDS::DBInstance", Holds: trait.Data},
	{Name: "AWS::S3::Bucket", Evaluation: trait.Evaluation{EarlyID: trait.WordNone}, Holds: trait.Data},
}

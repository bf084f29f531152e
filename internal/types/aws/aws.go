// Package aws has the traits of the types that Heat has from CloudFormation.
package aws

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{
	{Name: "AWS::AutoScaling::AutoScalingGroup", Scales: true},
	{Name: "AWS::AutoScaling::LaunchConfiguration", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::AutoScaling::ScalingPolicy", Heat: trait.Heat{Reference: "AlarmUrl"}},
	{Name: "AWS::CloudFormation::WaitConditionHandle", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::EC2::EIP", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::EC2::Instance", Holds: trait.Disk},
	{Name: "AWS::EC2::Volume", Holds: trait.Data},
	{Name: "AWS::ElasticLoadBalancing::LoadBalancer", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::IAM::User", Heat: trait.Heat{HidesReference: true}},
	{Name: "AWS::RDS::DBInstance", Holds: trait.Data},
	{Name: "AWS::S3::Bucket", Holds: trait.Data},
}

// Package aws has the traits of the types that Heat has from CloudFormation.
package aws

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{
	{Name: "AWS::AutoScaling::AutoScalingGroup", Scales: true},
	{Name: "AWS::EC2::Instance", Holds: trait.Disk},
	{Name: "AWS::EC2::Volume", Holds: trait.Data},
	{Name: "AWS::RDS::DBInstance", Holds: trait.Data},
	{Name: "AWS::S3::Bucket", Holds: trait.Data},
}

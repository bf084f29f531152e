package resource

import "github.com/hotc-project/hotc/internal/types/aws"

func awsChecks() table {
	snapshots := within("BlockDeviceMappings", atLeastOne(filled("Ebs")), within("Ebs", atLeastOne(filled("SnapshotId"))))
	return table{
		aws.AutoScalingGroup: {
			ordered("MinSize", "DesiredCapacity", "MaxSize"),
			notNegative("MinSize"),
			refuse(several("VPCZoneIdentifier"), "has more than one subnet in VPCZoneIdentifier", "keep one subnet"),
			exactlyOne(filled("LaunchConfigurationName"), filled("InstanceId")),
			launchConfigurationIsHere,
			shortPause("AutoScalingRollingUpdate"),
		},
		aws.LaunchConfiguration: {
			snapshots,
			atLeastOne(filled("InstanceId"), both(filled("ImageId"), filled("InstanceType")).called("both ImageId and InstanceType")),
		},
		aws.ScalingPolicy: {
			requires(given("MinAdjustmentStep"), is("AdjustmentType", "PercentChangeInCapacity")),
		},
		aws.EIPAssociation: {
			exactlyOne(filled("EIP"), filled("AllocationId")),
			first(requires(filled("EIP"), filled("InstanceId")), atLeastOne(filled("InstanceId"), filled("NetworkInterfaceId"))),
		},
		aws.Instance: {
			conflict(either(filled("SecurityGroups"), filled("SecurityGroupIds")), filled("NetworkInterfaces")),
			snapshots,
		},
		aws.LoadBalancer: {within("HealthCheck", ordered("Timeout", "Interval"))},
	}
}

package resource

func awsChecks() table {
	snapshots := within("BlockDeviceMappings", atLeastOne(filled("Ebs")), within("Ebs", atLeastOne(filled("SnapshotId"))))
	return table{
		"AWS::AutoScaling::AutoScalingGroup": {
			ordered("MinSize", "DesiredCapacity", "MaxSize"),
			notNegative("MinSize"),
			refuse(several("VPCZoneIdentifier"), "has more than one subnet in VPCZoneIdentifier", "keep one subnet"),
			exactlyOne(filled("LaunchConfigurationName"), filled("InstanceId")),
			launchConfigurationIsHere,
			shortPause("AutoScalingRollingUpdate"),
		},
		"AWS::AutoScaling::LaunchConfiguration": {
			snapshots,
			atLeastOne(filled("InstanceId"), both(filled("ImageId"), filled("InstanceType")).called("both ImageId and InstanceType")),
		},
		"AWS::AutoScaling::ScalingPolicy": {
			requires(given("MinAdjustmentStep"), is("AdjustmentType", "PercentChangeInCapacity")),
		},
		"AWS::EC2::EIPAssociation": {
			exactlyOne(filled("EIP"), filled("AllocationId")),
			first(requires(filled("EIP"), filled("InstanceId")), atLeastOne(filled("InstanceId"), filled("NetworkInterfaceId"))),
		},
		"AWS::EC2::Instance": {
			conflict(either(filled("SecurityGroups"), filled("SecurityGroupIds")), filled("NetworkInterfaces")),
			snapshots,
		},
		"AWS::ElasticLoadBalancing::LoadBalancer": {within("HealthCheck", ordered("Timeout", "Interval"))},
	}
}

package lower

import "github.com/hotc-project/hotc/ir"

// words holds what a format calls the things that HOT and CloudFormation share.
type words struct {
	description, parameters, conditions, resources, outputs string

	typ, properties, metadata, dependsOn    string
	deletionPolicy, updatePolicy, condition string
	defaultValue, hidden, value             string

	// parameterTypes is in the order of parameterKinds.
	parameterTypes   [len(parameterKinds)]string
	pseudoParameters [3]string
}

var parameterKinds = [...]ir.TypeKind{ir.StringType, ir.NumberType, ir.BooleanType, ir.ListType, ir.JSONType}

var hotWords = words{
	description: "description", parameters: "parameters", conditions: "conditions",
	resources: "resources", outputs: "outputs",
	typ: "type", properties: "properties", metadata: "metadata", dependsOn: "depends_on",
	deletionPolicy: "deletion_policy", updatePolicy: "update_policy", condition: "condition",
	defaultValue: "default", hidden: "hidden", value: "value",
	parameterTypes:   [...]string{"string", "number", "boolean", "comma_delimited_list", "json"},
	pseudoParameters: [...]string{"OS::stack_id", "OS::project_id", "OS::stack_name"},
}

var cfnWords = words{
	description: "Description", parameters: "Parameters", conditions: "Conditions",
	resources: "Resources", outputs: "Outputs",
	typ: "Type", properties: "Properties", metadata: "Metadata", dependsOn: "DependsOn",
	deletionPolicy: "DeletionPolicy", updatePolicy: "UpdatePolicy", condition: "Condition",
	defaultValue: "Default", hidden: "NoEcho", value: "Value",
	parameterTypes:   [...]string{"String", "Number", "Boolean", "CommaDelimitedList", "Json"},
	pseudoParameters: [...]string{"AWS::StackId", "AWS::Region", "AWS::StackName"},
}

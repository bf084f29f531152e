// Package resource holds the rules on what a resource's type demands beyond its
// schema, and on what the target cloud has to offer it.
package resource

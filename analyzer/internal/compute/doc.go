// Package compute holds the rules on servers and volumes that deploy, but not as they are meant.
package compute

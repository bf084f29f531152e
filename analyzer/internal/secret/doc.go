// Package secret holds the rules on passwords that others can read.
package secret

// Package order holds the rules on what waits for what.
package order
